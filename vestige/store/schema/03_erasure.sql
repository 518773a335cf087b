-- Hashes of a deleted entry's id and source, so that no import brings it back unasked.
CREATE TABLE tombstones (mark TEXT PRIMARY KEY) WITHOUT ROWID;

-- A row here means that deleted words may linger in the file's spare space, until it is scrubbed.
CREATE TABLE unscrubbed (seq INTEGER PRIMARY KEY AUTOINCREMENT);
