"""On PYTHONPATH, this has every Python process note its use of the network, and log all it can."""

import logging
import os
import socket
import sys
from pathlib import Path

_FOLDER = Path(os.environ["WATCHED"])


def _note(name, line):
    with (_FOLDER / name).open("a") as notes:
        print(line, file=notes)


def _audit(event, values):
    looks_up = event.startswith(("socket.gethostby", "socket.getaddrinfo", "socket.getnameinfo"))
    talks = event in ("socket.connect", "socket.bind", "socket.sendto", "socket.sendmsg")
    if looks_up or (talks and values[0].family != socket.AF_UNIX):
        _note("network", f"{event} {values[-1]}")


_note("processes", " ".join(sys.orig_argv[1:4]))
logging.basicConfig(filename=_FOLDER / "log", level=logging.NOTSET)
sys.addaudithook(_audit)
