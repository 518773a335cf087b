"""The commands for counts."""

import click

COMMANDS: list[click.Command] = []
