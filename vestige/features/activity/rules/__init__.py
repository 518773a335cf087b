"""The pure rules that turn raw window events into stretches and modes.

A day's events (`inputs`) are laid out second by second (`seconds`), with each window's title read
(`titles`, `projects`). They are summed into `ticks`, cut into segments where the work changes
(`trigger`), and joined into stretches (`joining`). `cutting` runs those steps. Segments are then
clustered into modes, and `context` says what came before an entry.

What the diary calls on every capture (`stretches`, `modes`, `context`) loads no numpy.
"""
