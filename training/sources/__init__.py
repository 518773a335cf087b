"""The four kinds of labelled entry. Each loader marks what its labels leave unknown."""
