"""The long-running tasks that move an entry from capture to callout, one to a file.

`capture` saves text and audio. `foreground` transcribes a recording. `dispatcher` hands waiting
entries to three `lens_worker`s, `resolver` saves their verdicts, and `detector` matches those
against the patterns. The others do background upkeep.

Waiting work is always in the store, so an actor that is woken asks the store what to do, and a
crash loses nothing. Actors hold no rules and no SQL: those are in `core` and `store`.
"""
