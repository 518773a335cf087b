"""The app's charts, drawn straight on Kivy's canvas.

Each file has one function that takes the engine's values and returns a widget. `drawing`
holds their base class, their marks and the legend.
"""
