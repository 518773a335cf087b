"""The screens for tags: the list, one tag to rename or merge, and a tag defined by words."""
