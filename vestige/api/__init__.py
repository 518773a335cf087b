"""The Engine API: calls, their answers and events, all of them serialisable messages."""
