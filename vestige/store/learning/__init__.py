"""The ledger in the store, and the steps that add to it and act on it."""
