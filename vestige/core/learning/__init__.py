"""Learning the user's own words from their corrections, with their consent at each step."""
