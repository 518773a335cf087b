"""Starting another Python process."""

import sys


def python_command(module: str, *arguments: str) -> list[str]:
    """Return the command line that runs `module` in a child interpreter.

    It has -P, since a file in the user's current folder must never be imported.
    """
    return [sys.executable, "-P", "-m", module, *arguments]
