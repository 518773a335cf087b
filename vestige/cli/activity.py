"""The commands for activity."""

import click

COMMANDS: list[click.Command] = []
