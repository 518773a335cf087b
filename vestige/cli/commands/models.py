"""The command for models."""

from collections.abc import Iterator

import click
from rich.console import Group, RenderableType
from rich.padding import Padding

from vestige.api.models import (
    AdoptModels,
    ExamineProfile,
    GetProfile,
    ListProfiles,
    RemoveModels,
    TryProfile,
    UseProfile,
)
from vestige.api.upkeep import GetModels
from vestige.cli.commands.erasing import require_yes
from vestige.cli.progress import ProgressLine, showing_progress
from vestige.cli.session import Session, engine_command
from vestige.cli.terminal import console, dotted, grid, print_hint, text
from vestige.core.errors import Refused
from vestige.core.profiles import (
    MEGABYTE,
    Inventory,
    ModelState,
    ModelStatus,
    ProfileStatus,
    ShippedProfile,
)
from vestige.core.reading.trial import Trial
from vestige.engine import Engine
from vestige.wording import say


@click.command()
@click.argument("action", type=click.Choice(["get", "use", "remove"]), required=False)
@click.argument("name", default=ShippedProfile.COMPACT.value)
@click.argument("more_files", metavar="", nargs=-1)
@click.option("--from", "files", metavar="FILE...", multiple=True, help="Copy in Gemma's files.")
@click.option("--projector", metavar="FILE", help="The audio projector of your own GGUF.")
@click.option("--yes", is_flag=True, help="Don't ask before downloading Gemma.")
@click.option(
    "--anyway", is_flag=True, help="Go on though memory is short or the model reads worse."
)
@engine_command()
async def models(
    session: Session,
    engine: Engine,
    action: str | None,
    name: str,
    files: tuple[str, ...],
    more_files: tuple[str, ...],
    projector: str | None,
    yes: bool,
    anyway: bool,
) -> None:
    """List the models, or get, use or remove a profile: compact, gemma or a GGUF file."""
    for option, given, its_action in (("--from", files, "get"), ("--projector", projector, "use")):
        if given and action != its_action:
            raise click.UsageError(say("models.cli.not_for", option=option, action=its_action))
    if more_files and not files:
        raise click.UsageError(say("models.cli.one_name"))
    profile = await engine.ask(ExamineProfile(name)) if action else None
    trial = None
    if profile and action == "get":
        if files:
            await _copy_in(engine, profile, files + more_files)
        else:
            await _download(session, engine, profile, yes, anyway)
        trial = await _try(engine, TryProfile(name, anyway=anyway))
    elif profile and action == "use":
        if profile.choice.shipped is ShippedProfile.GEMMA and not profile.here and not projector:
            await _download(session, engine, profile, yes, anyway)
        trial = await _try(engine, TryProfile(name, projector, anyway))
        with ProgressLine() as bar:
            bar.update(say("models.cli.loading", name=profile.title), 0, None)
            await engine.ask(UseProfile(name, projector, anyway))
    elif profile:
        await engine.ask(RemoveModels(name))
        if not profile.choice.shipped:
            print_hint(say("models.cli.kept_file"))
    inventory = await engine.ask(ListProfiles())
    session.print_result(
        lambda: _json(session, inventory, trial), lambda: Group(*_listing(inventory))
    )
    if profile and action == "get" and profile.choice != inventory.chosen:
        key = "to_use" if inventory.of(profile.choice).here else "more_files"
        print_hint(say(f"models.cli.{key}", name=profile.title))


async def _download(
    session: Session, engine: Engine, profile: ProfileStatus, yes: bool, anyway: bool
) -> None:
    """Print the size of a profile's missing models, and download them with a progress bar.

    For Gemma it asks first, unless `yes`. `anyway` goes on though memory is short.
    """
    refused = not profile.choice.shipped or (profile.shortage and not anyway)
    if profile.download_bytes and not refused:
        free = (await engine.ask(ListProfiles())).free_bytes
        sizes = {"size": profile.download_bytes // MEGABYTE, "free": free // MEGABYTE}
        print_hint(say("models.cli.size", name=profile.title, folder=session.host.models, **sizes))
        if profile.choice.shipped is ShippedProfile.GEMMA and not yes:
            require_yes(say("models.cli.ask"), page="models.cli")
    async with showing_progress(engine):
        await engine.ask(GetProfile(profile.choice.name, anyway))


async def _copy_in(engine: Engine, profile: ProfileStatus, files: tuple[str, ...]) -> None:
    """Copy Gemma's files in from disk, in place of a download. Any other profile is Refused."""
    if profile.choice.shipped is not ShippedProfile.GEMMA:
        raise Refused("models.not_ready_made")
    async with showing_progress(engine):
        await engine.ask(AdoptModels(files))


async def _try(engine: Engine, call: TryProfile) -> Trial | None:
    """Score a generative model on sample entries, print the scores to stderr, and return them.

    Return None for the compact profile, and for one whose files are missing or unusable, or that
    lacks memory without `anyway`. The compact lenses are downloaded if need be, for comparison.
    """
    profile = await engine.ask(ExamineProfile(call.profile))
    unfit = profile.trouble or not profile.here or (profile.shortage and not call.anyway)
    if unfit or profile.choice.shipped is ShippedProfile.COMPACT:
        return None
    async with showing_progress(engine):
        await engine.ask(GetModels(speech=False, search=False, profile=ShippedProfile.COMPACT))
        trial = await engine.ask(call)
    rows = [("", ShippedProfile.COMPACT, profile.title), *trial.rows]
    table = grid(*(tuple(text(str(cell)) for cell in row) for row in rows))
    console(stderr=True).print(text(trial.caption, "bold"), table)
    return trial


def _json(session: Session, inventory: Inventory, trial: Trial | None) -> dict[str, object]:
    """Return the profiles and models as `--json` prints them."""
    return {
        "profile": inventory.chosen.name,
        "projector": inventory.chosen.projector,
        "folder": str(session.host.models),
        "models": inventory.of(inventory.chosen).models,
        "profiles": {p.choice.name: p.own for p in inventory.profiles if p.choice.shipped},
        "trial": trial,
    }


def _listing(inventory: Inventory) -> Iterator[RenderableType]:
    """Yield each profile's name, with its models and any warnings beneath."""
    for profile in inventory.profiles:
        in_use = say("models.cli.in_use") if profile.choice == inventory.chosen else ""
        yield dotted(text(profile.choice.name, "bold"), text(in_use, "fine"))
        notes = (profile.choice.projector, profile.trouble, profile.shortage)
        rows: list[RenderableType] = [grid(*map(_row, profile.own))] if profile.own else []
        for row in (*rows, *(text(note, "note") for note in notes if note)):
            yield Padding(row, (0, 2), expand=False)


def _row(model: ModelStatus) -> tuple[RenderableType, ...]:
    """Return a table row with a model's name, state and size."""
    sizes = {"disk": model.disk_bytes // MEGABYTE, "download": model.download_bytes // MEGABYTE}
    detail = say(f"models.cli.{model.state}", profile=model.profile, **sizes)
    state = text(model.state, "fine" if model.state is ModelState.READY else "note")
    return text(model.name), state, text(detail, "faint")


COMMANDS = [models]
