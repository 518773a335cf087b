"""The screens that make an entry.

`capture` is the first tab: it records, and then shows the entry as it is read. `latest` is its
card for the last capture, `write` is for typing, and `locked` is Capture as a locked app shows it.
"""
