"""The commands for learning."""

import click

COMMANDS: list[click.Command] = []
