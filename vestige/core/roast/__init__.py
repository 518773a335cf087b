"""The Roast: what there is to mock in a month, and the lines that do it."""
