"""The screens that show what keeps happening.

`overview` is the tab, with the findings as `cards`. It leads to one `pattern`, and through `more`
to the shelves and the `week`, `drift` and `roast` views. All are a `DatedPage`, so `look_back` can
show any of them as of a past day. `evidence` lists the entries behind a claim.
"""
