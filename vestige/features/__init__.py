"""Optional features, each whole in one folder: activity, learning and counts.

A feature has the diary's layers under the diary's names, with `rules` for its pure core. It may use
the diary's layers at or below its own. Counts may use learning, and learning may use activity.

The diary reaches a feature only through plain functions: `seams` inside a transaction, `cli_seams`
from a command and `ui_seams` from a screen. They are three files since the engine must load neither
click nor Kivy. Beside those, three lists name the features: of handlers and actors (`engine`), of
calls (`remote.wire_names`) and of commands (`cli.main`). import-linter checks all this.
"""
