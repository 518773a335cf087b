"""The engine in another process: a child on the desktop, a service on the phone."""
