-- Whether a take ended before the user ended it: at the cap, or with its microphone or process.
-- It isn't in the body, of which the transcriber has held a copy since the take began.
ALTER TABLE recordings ADD COLUMN cut_off INTEGER NOT NULL DEFAULT 0;
