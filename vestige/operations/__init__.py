"""Work of several steps that actors and handlers share: importing, exporting, and having a model
word a line.

Each is a function that runs in its caller's task, and goes back and forth between the store
and files or a model.
"""
