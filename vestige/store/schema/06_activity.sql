-- These tables have rows only while there is consent. Days are UTC, and numbered from 1970.

CREATE TABLE activity (only INTEGER PRIMARY KEY CHECK (only = 1), body TEXT NOT NULL);

-- Each version of the rules and parameters, once. The latest is in force.
CREATE TABLE activity_rules (
    seq INTEGER PRIMARY KEY,
    version TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL
);

-- `revision` lets a day be cut outside any transaction, and saved only if nobody else has.
CREATE TABLE activity_days (
    number INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL,
    rules TEXT NOT NULL,
    reaches TEXT NOT NULL,
    stretches TEXT NOT NULL,
    segments TEXT NOT NULL
);

CREATE TABLE activity_inputs (
    number INTEGER PRIMARY KEY,
    rows INTEGER NOT NULL,
    body TEXT NOT NULL
);

CREATE TRIGGER activity_saved AFTER INSERT ON activity
BEGIN UPDATE kept_export SET changes = changes + 1; END;
CREATE TRIGGER activity_withdrawn AFTER DELETE ON activity
BEGIN UPDATE kept_export SET changes = changes + 1, deleted = changes + 1; END;
CREATE TRIGGER activity_day_saved AFTER INSERT ON activity_days
BEGIN UPDATE kept_export SET changes = changes + 1; END;
CREATE TRIGGER activity_rules_saved AFTER INSERT ON activity_rules
BEGIN UPDATE kept_export SET changes = changes + 1; END;

-- Captures made during deep focus, whose callouts wait or came late.
CREATE TABLE held_callouts (
    entry TEXT PRIMARY KEY REFERENCES entries (id) ON DELETE CASCADE,
    waiting INTEGER NOT NULL
) WITHOUT ROWID;
