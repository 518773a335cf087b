"""The pure rules of the five counts. Each takes entries and options, and returns a `Census`.

`pairs` counts activities and trouble, `phrases` sentence shapes (with `drain`), `sequences` orders
of labels (with `prefixspan`), and `doubts` lists the readings that are probably wrong.
"""
