"""The Engine API: calls, their results and events, all of them serialisable messages.

A call is a frozen struct that subclasses `Call[X]`, and `await engine.ask(call)` returns an X.
`vestige.handlers.routes` gives the function behind each. Events report progress and changes to
whoever follows `engine.events()`. This package holds no logic.
"""
