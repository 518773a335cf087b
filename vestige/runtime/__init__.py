"""What actors and handlers run on.

`context.EngineContext` holds one engine's store, models and channels, and is passed to each
of them. `channels` has the bell that wakes an actor and the stream of events. `supervisor`
restarts a stage that crashes, and `timings` measures its runs.
"""
