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

-- What is being typed in the app, so that it outlives a crash.
CREATE TABLE draft (only INTEGER PRIMARY KEY CHECK (only = 1), text TEXT NOT NULL);

-- An import is known by its number alone: a file's name may be made of an entry's words.
CREATE TABLE imports (seq INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT NOT NULL);
CREATE INDEX entries_by_batch ON entries (batch) WHERE batch IS NOT NULL;

-- Memos in which nothing was heard, so that a second import doesn't listen again.
CREATE TABLE silent (source TEXT PRIMARY KEY, batch INTEGER NOT NULL) WITHOUT ROWID;

-- The triggers count changes in the transaction that makes them, so no kill loses a due renewal.
-- `deleted` and `exported` are that count at the last deletion, and in the last export.
CREATE TABLE kept_export (
    only INTEGER PRIMARY KEY CHECK (only = 1),
    name TEXT NOT NULL,
    folder TEXT,
    changes INTEGER NOT NULL DEFAULT 0,
    deleted INTEGER NOT NULL DEFAULT 0,
    exported INTEGER NOT NULL DEFAULT 0,
    renewed TEXT,
    stamp TEXT,
    trouble TEXT
);
CREATE TRIGGER entry_added AFTER INSERT ON entries
BEGIN UPDATE kept_export SET changes = changes + 1; END;
CREATE TRIGGER entry_changed AFTER UPDATE OF body ON entries
BEGIN UPDATE kept_export SET changes = changes + 1; END;
CREATE TRIGGER entry_deleted AFTER DELETE ON entries
BEGIN UPDATE kept_export SET changes = changes + 1, deleted = changes + 1; END;
CREATE TRIGGER pattern_moved AFTER INSERT ON undo
BEGIN UPDATE kept_export SET changes = changes + 1; END;
CREATE TRIGGER move_undone AFTER DELETE ON undo
BEGIN UPDATE kept_export SET changes = changes + 1; END;
CREATE TRIGGER settings_saved AFTER INSERT ON settings
BEGIN UPDATE kept_export SET changes = changes + 1; END;
CREATE TRIGGER import_ended AFTER UPDATE ON imports
BEGIN UPDATE kept_export SET changes = changes + 1; END;

-- Hashes of a deleted entry's id and source, so that no import brings it back unasked.
CREATE TABLE tombstones (mark TEXT PRIMARY KEY) WITHOUT ROWID;

-- A row here means that deleted words may linger in the file's spare space, until it is scrubbed.
CREATE TABLE unscrubbed (seq INTEGER PRIMARY KEY AUTOINCREMENT);

-- Each entry's text, under its `seq`. Emoji (So) are words too.
CREATE VIRTUAL TABLE words USING fts5 (
    text,
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co So'"
);

-- A vector for each part of an entry, and the entries that have none yet.
CREATE TABLE vectors (
    entry INTEGER NOT NULL REFERENCES entries (seq) ON DELETE CASCADE,
    vector BLOB NOT NULL
);
CREATE INDEX vectors_by_entry ON vectors (entry);
CREATE TABLE unindexed (entry INTEGER PRIMARY KEY REFERENCES entries (seq) ON DELETE CASCADE);
