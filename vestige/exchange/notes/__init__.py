"""Finding the diary in a folder of notes, for the format `daily_notes`.

`vaults` reads Obsidian's and Logseq's settings. `notebook` picks the notes that are diary and dates
them, with `front_matter`. `markup` and `templates` leave only what the person wrote, and `times`
splits that where it gives times of day.
"""
