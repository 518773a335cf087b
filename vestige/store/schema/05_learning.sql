-- The ledger is only ever added to. A record holds no word of the user's, and no entry's id.
CREATE TABLE ledger (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX ledger_by_kind ON ledger (kind);
CREATE TRIGGER ledger_grown AFTER INSERT ON ledger
BEGIN UPDATE kept_export SET changes = changes + 1; END;

-- Where the chain ends, so that records cut from its end are missed.
CREATE TABLE ledger_head (only INTEGER PRIMARY KEY CHECK (only = 1), hash TEXT NOT NULL);

-- A record's words, under its random id. An observation's go when its entry does.
CREATE TABLE ledger_words (id TEXT PRIMARY KEY, entry TEXT, body TEXT NOT NULL);
CREATE INDEX ledger_words_by_entry ON ledger_words (entry);

-- How long the ledger was when each entry came: to a rule that was kept later, the entry is old.
-- One that comes already read, from an export or an undo, is old to every rule.
CREATE TABLE arrivals (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    entry TEXT NOT NULL UNIQUE REFERENCES entries (id) ON DELETE CASCADE,
    ledger INTEGER NOT NULL
);
INSERT INTO arrivals (entry, ledger) SELECT id, 0 FROM entries ORDER BY seq;
CREATE TRIGGER entry_arrived AFTER INSERT ON entries
BEGIN
    INSERT INTO arrivals (entry, ledger)
    VALUES (new.id, coalesce((SELECT max(seq) FROM ledger WHERE new.status != 'done'), 0));
END;

-- The last arrival that observations have been extracted from.
CREATE TABLE extracted (only INTEGER PRIMARY KEY CHECK (only = 1), arrival INTEGER NOT NULL);
