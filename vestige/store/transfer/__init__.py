"""The store's side of importing and exporting. The file formats are in `vestige.exchange`.

`imports` adds each record once, and `batches` records an import as a whole so that it can be
undone. `exports` reads the diary out, and keeps the record of the kept export.
"""
