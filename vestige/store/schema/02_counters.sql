-- How each stage of the engine has fared. No trigger: these are in no export.
CREATE TABLE counters (
    stage TEXT PRIMARY KEY,
    runs INTEGER NOT NULL,
    seconds REAL NOT NULL,
    slowest REAL NOT NULL,
    retries INTEGER NOT NULL,
    interruptions INTEGER NOT NULL,
    deepest INTEGER NOT NULL
) WITHOUT ROWID;
