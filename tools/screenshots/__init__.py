"""Pictures of the app, taken in a real window: `python3 run screenshots [NAME] [FOLDER]`.

A scene taps through some screens, and yields a name for each, at which a picture is saved.
Unlike the rest of tools/, this runs inside the development environment.
"""
