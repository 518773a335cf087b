"""The Settings tab, in `overview`, and the screens for the models and the app lock that it leads
to.

Each change is one engine call, after which the page is fetched and drawn again.
"""
