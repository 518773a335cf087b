-- The entries whose care the compact lenses have yet to read.
CREATE INDEX entries_unscreened ON entries (instant)
WHERE status = 'done' AND json_extract(body, '$.screened') IS NULL;
