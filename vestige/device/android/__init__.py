"""The phone, through pyjnius.

Each Java class is imported twice over: from the Android stubs for mypy, and by `autoclass` to run.
"""
