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
