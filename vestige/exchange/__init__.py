"""Importing entries from files, and exporting them. Nothing here touches the store.

To import, a `Bundle` opens a file, folder or zip as named files, and `survey` offers each to the
readers in formats/. A reader yields entries, and a reason for each record that it skips. All is
read before anything is stored, so a refusal changes nothing.

To export, archive.py writes a zip: one JSON file that restores everything, and a Markdown page for
each entry (pages.py).
"""
