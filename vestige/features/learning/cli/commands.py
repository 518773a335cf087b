"""The commands that review proposals, manage rules and check the ledger."""

from collections.abc import Collection
from functools import partial

import click

from vestige.cli import entry_views
from vestige.cli.json_output import entry_json
from vestige.cli.session import Session, engine_command, unless_subcommand
from vestige.cli.terminal import print_hint, text
from vestige.engine import Engine
from vestige.features.learning.api import (
    ApplyRule,
    Decide,
    Decision,
    GetLearned,
    Learned,
    ReadLedger,
    VerifyLedger,
)
from vestige.features.learning.cli import views
from vestige.features.learning.cli.views import line_json, proposal_json
from vestige.features.learning.rules.lifecycle import RuleState
from vestige.features.learning.rules.review import Rewording
from vestige.wording import amount, say

rule_argument = click.argument("rule", metavar="ID")


@click.group(invoke_without_command=True)
@click.option("--all", "everything", is_flag=True, help="Add the ignored ones.")
@unless_subcommand
async def proposals(session: Session, engine: Engine, everything: bool) -> None:
    """List the rules and notes that your corrections suggest, with their evidence."""
    learned = await engine.ask(GetLearned())
    if _print_rules(session, learned, [RuleState.PROPOSED, RuleState.IGNORED][: 1 + everything]):
        print_hint(say("learning.cli.how"))
    elif not learned.on:
        print_hint(say("learning.cli.off"))
    else:
        print_hint(say("learning.paused" if learned.paused else "learning.cli.no_proposals"))


@click.group(invoke_without_command=True)
@click.option("--all", "everything", is_flag=True, help="Add the forgotten ones.")
@unless_subcommand
async def rules(session: Session, engine: Engine, everything: bool) -> None:
    """List the rules and notes that you have kept."""
    learned = await engine.ask(GetLearned())
    if not _print_rules(session, learned, [RuleState.KEPT, RuleState.FORGOTTEN][: 1 + everything]):
        print_hint(say("learning.cli.no_rules"))


@click.group(invoke_without_command=True)
@unless_subcommand
async def ledger(session: Session, engine: Engine) -> None:
    """List every observation, proposal and decision."""
    lines = await engine.ask(ReadLedger())
    view = partial(views.ledger, lines, session.today)
    session.print_result(lambda: [line_json(line) for line in lines], view)
    if not lines:
        print_hint(say("learning.cli.no_records"))


@ledger.command()
@engine_command()
async def verify(session: Session, engine: Engine) -> None:
    """Check that no record has been changed, removed or added."""
    count = await engine.ask(VerifyLedger())
    line = say("learning.cli.sound", count=count)
    session.print_result(lambda: [{"ok": True, "records": count}], partial(text, line))


@click.command()
@rule_argument
@click.option(
    "--words",
    "--phrase",
    "--text",
    "--tags",
    metavar="TEXT",
    help="The phrase or the note; or two tags, A,B, with the name to use last.",
)
@click.option("--label", help="The label that the phrase suggests.")
@engine_command()
async def edit(
    session: Session, engine: Engine, rule: str, words: str | None, label: str | None
) -> None:
    """Keep it in your own wording."""
    if words is None and label is None:
        raise click.UsageError(say("learning.cli.nothing_to_edit"))
    await _decide(session, engine, Decide(rule, Decision.EDIT, Rewording(words, label)))


@rules.command()
@rule_argument
@engine_command()
async def apply(session: Session, engine: Engine, rule: str) -> None:
    """Apply a rule to the entries from before it was kept."""
    advised = await engine.ask(ApplyRule(rule))
    view = partial(entry_views.history, advised, session.today)
    session.print_result(lambda: [entry_json(entry) for entry in advised], view)
    print_hint(say("learning.applied", entries=amount(len(advised), "entry")))


def _decision_command(decision: Decision, about: str) -> click.Command:
    """Return the command that makes one decision, such as keep or forget, on a rule."""

    @click.command(decision.value, help=about)
    @rule_argument
    @engine_command()
    async def command(session: Session, engine: Engine, rule: str) -> None:
        await _decide(session, engine, Decide(rule, decision))

    return command


async def _decide(session: Session, engine: Engine, call: Decide) -> None:
    """Send a decision to the engine, and print the rule as it now stands."""
    decided = await engine.ask(call)
    view = partial(views.heading, decided, session.today)
    session.print_result(lambda: [proposal_json(decided)], view)
    print_hint(say(f"learning.cli.{call.decision}", id=decided.rule.id[:8]))


def _print_rules(session: Session, learned: Learned, states: Collection[RuleState]) -> bool:
    """Print the proposals and rules in these states, and return whether there were any."""
    found = [each for each in learned.proposals if each.rule.state in states]
    view = partial(views.listing, found, session.today)
    session.print_result(lambda: [proposal_json(each) for each in found], view)
    return bool(found)


proposals.add_command(_decision_command(Decision.KEEP, "Use it from now on."))
proposals.add_command(edit)
proposals.add_command(_decision_command(Decision.IGNORE, "Let it rest for 90 days."))
rules.add_command(edit)
rules.add_command(_decision_command(Decision.FORGET, "Stop using it, and propose nothing like it."))
rules.add_command(_decision_command(Decision.RESTORE, "Use a forgotten rule again."))

COMMANDS = [proposals, rules, ledger]
