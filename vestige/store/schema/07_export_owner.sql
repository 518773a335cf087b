-- `home` identifies the data folder that the file's name belongs to, so that a copy takes another.
-- `undone` counts the entries that undone imports have taken out of the file of that name.
ALTER TABLE kept_export ADD COLUMN home TEXT;
ALTER TABLE kept_export ADD COLUMN undone INTEGER NOT NULL DEFAULT 0;
