"""An engine in a child process, whose lenses print as native code does."""

import os
import sys

from tests.scripted import ScriptedProfile
from vestige.remote.child import serve_parent
from vestige.remote.simulator import Simulation, simulate


async def print_natively(lens, texts):
    os.write(1, b"\xff\xff\xff\xff llama_model_loader: noise\n")
    if "kivy" in sys.modules or texts == ["fatal"]:
        os._exit(1)


if __name__ == "__main__":
    profile = ScriptedProfile()
    profile.fault = print_natively
    serve_parent(simulate(Simulation(), profile))
