-- The names that speech should get right, each under a hash of itself. A row with no word stands
-- for one that the user removed, so that it isn't learned again.
CREATE TABLE speech_words (mark TEXT PRIMARY KEY, word TEXT);
CREATE TRIGGER speech_word_saved AFTER INSERT ON speech_words
BEGIN UPDATE kept_export SET changes = changes + 1; END;

-- The entries in which the user has corrected a word.
CREATE INDEX entries_respelt ON entries (instant)
WHERE json_extract(body, '$.spellings[0]') IS NOT NULL;

-- Whether a recording is longer than a take, and so is left to the app and to `catch-up`.
ALTER TABLE recordings ADD COLUMN long INTEGER NOT NULL DEFAULT 0;
UPDATE recordings SET long = NOT json_extract(body, '$.live');
