"""The compact profile's three lenses: small trained readers that decode no text."""
