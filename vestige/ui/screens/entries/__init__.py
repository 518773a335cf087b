"""The screens that find, show and change entries.

`history` is the tab, narrowed by `filters` or `search`. Each row opens `entry`, which leads
on to `correct`, `edit` and `reeval`.
"""
