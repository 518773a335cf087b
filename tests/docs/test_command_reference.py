"""The generated page of commands."""

import click

from tools.command_reference import PAGE, page


def test_the_page_is_what_the_commands_now_say():
    assert PAGE.read_text(encoding="utf-8") == page(), "Renew it with `python3 run docs`."


def test_subcommands_and_options_are_listed_unless_hidden():
    options = [
        click.Option(["--size"], metavar="S|L", help="Under <b> or `a*b`."),
        click.Option(["--secret"], hidden=True),
    ]
    inner = click.Group("inner", [click.Command("leaf", params=options, help="Does it.")])
    written = page(click.Group("top", [inner, click.Command("ghost", hidden=True)]))

    assert "## top inner leaf\n" in written
    assert r"| `--size S\|L` | Under \<b> or `a*b`. |" in written
    assert "secret" not in written
    assert "ghost" not in written
