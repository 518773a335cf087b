"""The screens that bring a diary in, take it out, or erase it.

`overview` offers all three. An import and an export share `transfer`, which runs one engine
call and shows its progress, failure or report.
"""
