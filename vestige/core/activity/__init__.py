"""Stretches and modes. `stretches`, `modes` and `context` are light; the rest may load numpy."""
