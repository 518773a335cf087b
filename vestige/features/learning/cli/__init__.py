"""The `proposals`, `rules` and `ledger` commands, and how they print."""
