"""The engine in another process: a child on the desktop, a service on the phone.

The app holds a `client.RemoteEngine`, which has the Engine's own `ask` and `events`. It sends them
as `frames` over a socket to `server.serve`, and starts the engine again if it dies or hangs.
`parent` and `child` are the two ends on a desktop. `service` and `phone` run an engine that
outlives the app, and `connecting` finds it.
"""
