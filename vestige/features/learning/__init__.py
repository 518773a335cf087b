"""Learning from corrections: rules that Vestige proposes and the user keeps.

Each correction is recorded in a ledger (`store`). When something recurs there, `rules` scores
it and the `handlers` propose it. A rule that the user keeps advises the reading of later
entries. The calls are in `api`, and `cli` and `ui` show it. What an entry or an export
carries of all this is in `core.lessons` and `core.ledger`.
"""
