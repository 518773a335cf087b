-- The user's renames, merges and definitions of tags. They apply in the order of `seq`.
CREATE TABLE tag_rules (seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, body TEXT NOT NULL);
CREATE TRIGGER tag_rule_added AFTER INSERT ON tag_rules
BEGIN UPDATE kept_export SET changes = changes + 1; END;
CREATE TRIGGER tag_rule_removed AFTER DELETE ON tag_rules
BEGIN UPDATE kept_export SET changes = changes + 1; END;

-- How the entry spells the tag, and whether it is quiet. The list of tags reads only the index.
ALTER TABLE tags ADD COLUMN written TEXT;
ALTER TABLE tags ADD COLUMN quiet INTEGER NOT NULL DEFAULT 0;
UPDATE tags SET quiet = 1 WHERE entry IN (
    SELECT id FROM entries WHERE json_extract(body, '$.reading.care.value') IN ('quiet', 'urgent')
);
DROP INDEX tags_by_key;
CREATE INDEX tags_by_key ON tags (key, counts, name, written, quiet);
