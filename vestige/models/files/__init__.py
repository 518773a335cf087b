"""The models' files on this device.

catalogue.py pins each model to the byte. `ModelCache` (cache.py) downloads it (download.py),
converts it (converters.py), and verifies it before each load. layout.py names the files so
that one rename installs a model, and gguf_header.py checks a file of the user's own.
"""
