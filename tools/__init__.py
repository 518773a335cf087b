"""What `run` does. It needs only the standard library, since it runs before any install."""
