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
