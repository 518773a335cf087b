"""What `run` does, and scripts that make the app's fonts, icon and pictures.

The modules that `run` imports need only the standard library, since it runs before any install.
"""
