"""What screens are built from. Nothing here knows of entries or of the engine."""
