"""Learning's SQL: the ledger, and the steps that read it or add to it.

The ledger only grows. The words of a record lie in a table of their own, so that they can be erased
with their entry while the chain of hashes still verifies.
"""
