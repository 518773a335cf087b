"""The self-check: does each part of Vestige work on this device, and how long does it take?

`checks` tries the parts on a scratch store and the bundled samples, so its results hold nothing of
a diary. They run in a process of their own, which works when the engine doesn't and may crash
without harm: `__main__` on a desktop, and the service in `phone`. `running` sends each result over
a socket, and `report` gathers them for the app or the command line.
"""
