"""How the guard sorts lines that a model might write, and those that one really does.

python -m bench.voice            the lines in bench/lines
python -m bench.voice FILE.gguf  that model's drafts for the demo's entries, each with its verdict
"""

import tomllib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import trio
from msgspec.structs import replace

from bench.harness import quick_option
from vestige import demo
from vestige.api.entries import History
from vestige.api.patterns import GetRoast
from vestige.api.waiting import AwaitReading
from vestige.core.entries import Persona
from vestige.core.voice import briefs
from vestige.core.voice.briefs import Brief, LineKind
from vestige.core.voice.guard import guard
from vestige.device.host import this_computer
from vestige.engine import open_engine
from vestige.models.compact.profile import CompactProfile
from vestige.models.files.cache import ModelCache
from vestige.models.profiles import Profiles

LINES = Path(__file__).with_name("lines")
QUICK_DRAFTS = 10


def labelled(name: str) -> Iterator[tuple[Brief, str, bool]]:
    """Each line of a file, with its brief and whether it is good."""
    for case in tomllib.loads((LINES / f"{name}.toml").read_text("utf-8"))["cases"]:
        text, persona = case["entry"], Persona.WITNESS
        brief = {
            LineKind.FOLLOW_UP: briefs.follow_up_brief(text, persona),
            LineKind.PUNCHLINE: briefs.punchline_brief(text, persona),
        }[case["form"]]
        for kind in ("good", "bad"):
            yield from ((brief, line, kind == "good") for line in case[kind])


def sort_written_lines() -> None:
    """Print how many of the labelled good and bad lines the guard lets through."""
    for name in ("tuning", "held_out"):
        for good in (False, True):
            lines = [(brief, line) for brief, line, is_good in labelled(name) if is_good == good]
            lists = sum(bool(guard([line], brief.evidence)) for brief, line in lines)
            whole = sum(bool(brief.accept(line)) for brief, line in lines)
            kind = "good" if good else "bad"
            print(f"{name}: of {len(lines)} {kind} lines, {whole} pass ({lists} by phrases alone)")


async def demo_briefs(home: Path) -> list[Brief]:
    """Read the demo's month, and return the requests for lines that it gives rise to."""
    host, personas = replace(this_computer(), home=home), list(Persona)
    async with open_engine(host) as engine:
        for turn, call in enumerate(demo.month(host.now().date())):
            added = await engine.ask(replace(call, persona=personas[turn % len(personas)]))
            await engine.ask(AwaitReading(added.id))
        entries = await engine.ask(History())
        roasts = [await engine.ask(GetRoast(persona)) for persona in personas]
    return [
        *(briefs.follow_up_brief(entry.text, entry.persona) for entry in entries),
        *(briefs.punchline_brief(line.setup, r.persona) for r in roasts for line in r.lines),
    ]


async def sort_drafts(file: str, most: int | None) -> None:
    """Have a model write a draft for each request, and print which ones pass."""
    shelf, passed = ModelCache(this_computer().models), 0
    with TemporaryDirectory() as home:
        every = (await demo_briefs(Path(home)))[:most]
        with closing(Profiles(Path(home), shelf, CompactProfile(shelf))) as profiles:
            profile = profiles.of(profiles.named(file))
            for brief in sorted(every, key=lambda brief: (brief.form, brief.persona)):
                draft = await profile.write(
                    brief.instructions, brief.material, most_characters=briefs.LINE_CHARACTERS
                )
                passed += bool(line := brief.accept(draft))
                print(f"{'passes' if line else 'fails':6} {brief.form}: {line or draft}")
    print(f"{passed} of {len(every)} drafts pass")


@click.command(help=__doc__)
@quick_option
@click.argument("model", required=False)
def main(quick: bool, model: str | None) -> None:
    if model:
        trio.run(sort_drafts, model, QUICK_DRAFTS if quick else None)
    else:
        sort_written_lines()


if __name__ == "__main__":
    main()
