-- The app lock belongs to this device, so no export holds it.
CREATE TABLE latch (
    only INTEGER PRIMARY KEY CHECK (only = 1),
    body TEXT NOT NULL
);
