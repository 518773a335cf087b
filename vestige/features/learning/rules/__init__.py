"""The pure rules that turn the user's corrections into proposed rules.

`feedback` says what is recorded of a correction. `evidence` finds what recurs in that feedback,
`proposals` chooses what to put to the user, and `review` checks their decision. A rule is never
stored: it is worked out by replaying the ledger. `advice` matches kept rules to an entry.
"""
