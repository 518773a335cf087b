"""The screens about days, as against single entries.

`overview` has a row a day, and leads to one `day`, to `compare`, to `mark` a date and to choose
the `medicine`. `report` shows the page for a doctor before it is saved.
"""
