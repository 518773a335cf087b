"""Computer activity: with consent, what the user was doing at the computer before an entry.

`exchange` reads ActivityWatch's events. `rules` cuts each day into stretches of work and
clusters them into modes, and `store` holds the result. `operations` runs those steps, for the
`actor` in the background and for the `handlers` of the calls in `api`. `cli` and `ui` show
it.
"""
