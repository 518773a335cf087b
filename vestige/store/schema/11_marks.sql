-- The dates that the user has marked, and the medicine that they chose. `batch` is the import that
-- brought a row, if one did.
CREATE TABLE marks (
    seq INTEGER PRIMARY KEY,
    date TEXT NOT NULL CHECK (date(date, '+0 days') IS date),
    name TEXT NOT NULL CHECK (typeof(name) = 'text'),
    batch INTEGER,
    UNIQUE (date, name)
);
CREATE TABLE medicine (only INTEGER PRIMARY KEY CHECK (only = 1), name TEXT NOT NULL, batch INTEGER);
CREATE TRIGGER mark_added AFTER INSERT ON marks
BEGIN UPDATE kept_export SET changes = changes + 1; END;
CREATE TRIGGER medicine_chosen AFTER INSERT ON medicine
BEGIN UPDATE kept_export SET changes = changes + 1; END;
