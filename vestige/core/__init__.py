"""The rules, as pure functions of plain values: no clock, disk, model or task.

An entry (entries.py) passes through three folders. In reading/, three lenses' answers are voted
into one reading. In voice/, that reading becomes the lines that Vestige says. In patterns/, many
readings are counted and tested against chance. The files beside them hold the values that every
layer shares, such as moments, settings and errors, and the rules of search and the app lock.
"""
