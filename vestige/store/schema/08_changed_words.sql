-- As `unscrubbed`, for words taken out of something that is still here, such as an edited entry.
CREATE TABLE unscrubbed_changes (seq INTEGER PRIMARY KEY AUTOINCREMENT);

-- Until now an edit left its old words in the index.
INSERT INTO words (words) VALUES ('rebuild');
