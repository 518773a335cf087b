"""Reading ActivityWatch's events, from an exported file or from its server on this computer."""
