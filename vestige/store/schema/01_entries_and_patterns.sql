-- A record is the JSON in `body`. The columns before it are either derived from it, for queries,
-- or say where it stands in the queue.

CREATE TABLE entries (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    instant REAL NOT NULL,
    day TEXT NOT NULL,
    status TEXT NOT NULL,
    label TEXT,
    source TEXT UNIQUE,
    batch INTEGER,
    backlog INTEGER NOT NULL DEFAULT 0,
    claimed_by TEXT,
    interruptions INTEGER NOT NULL DEFAULT 0,
    read_order INTEGER,
    matched INTEGER NOT NULL DEFAULT 0,
    turn INTEGER,
    body TEXT NOT NULL
);
CREATE INDEX entries_by_instant ON entries (instant);
CREATE INDEX entries_by_day ON entries (day);
CREATE INDEX entries_by_label ON entries (label, instant);
CREATE INDEX entries_by_status ON entries (status, backlog, instant);
CREATE INDEX entries_by_read_order ON entries (read_order);
CREATE INDEX entries_by_turn ON entries (turn) WHERE turn IS NOT NULL;
CREATE INDEX entries_claimed ON entries (claimed_by) WHERE claimed_by IS NOT NULL;
CREATE INDEX entries_unmatched ON entries (status, backlog) WHERE NOT matched;

CREATE TABLE tags (
    entry TEXT NOT NULL REFERENCES entries (id) ON DELETE CASCADE,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    counts INTEGER NOT NULL,
    PRIMARY KEY (entry, key)
) WITHOUT ROWID;
CREATE INDEX tags_by_key ON tags (key);

CREATE TABLE recordings (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    entry TEXT NOT NULL,
    pending INTEGER NOT NULL,
    written_by TEXT,
    claimed_by TEXT,
    interruptions INTEGER NOT NULL DEFAULT 0,
    batch INTEGER AS (json_extract(body, '$.batch')),
    body TEXT NOT NULL
);

CREATE TABLE patterns (id TEXT PRIMARY KEY, hashed TEXT NOT NULL, body TEXT NOT NULL);
CREATE TABLE undo (
    seq INTEGER PRIMARY KEY,
    pattern TEXT NOT NULL REFERENCES patterns (id) ON DELETE CASCADE,
    life TEXT NOT NULL
);
CREATE TABLE settings (only INTEGER PRIMARY KEY CHECK (only = 1), body TEXT NOT NULL);
