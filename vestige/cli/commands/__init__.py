"""The commands, a few related ones to a file.

Each file lists its own in `COMMANDS`, which `main` gathers. A command's docstring is its
help.
"""
