"""The `vestige` command line, built on click and rich.

`main` gathers the commands. Each is an async function that makes engine calls and prints the
answer; the decorators in `session` open the engine, add `--json`, and turn a failure into one
line. A result goes to stdout, as JSON or as a view from `entry_views` or `pattern_views`. Hints and
progress go to stderr. `terminal` escapes an entry's text, so that a terminal never obeys it.
"""
