"""The Kivy app: the phone's interface, and on a desktop its simulator.

The engine runs in another process, and the app only sends it calls and listens to its events.
`launch` opens the window, and `app` puts a `Shell` in it. The shell holds the tabs and a stack of
screens, and refreshes the one in sight whenever an event makes it out of date. Most screens are a
`Page`: `fetch` asks the engine for a state, and `draw` turns that into widgets.

Imports point one way: app, screens, parts, `screen`, `shell`, `view`, widgets, `theme`.
"""
