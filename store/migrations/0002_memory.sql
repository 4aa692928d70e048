-- +goose Up
CREATE TABLE episodes (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    plan         INTEGER NOT NULL REFERENCES plans,
    try          INTEGER NOT NULL,
    course       TEXT NOT NULL,
    task         TEXT NOT NULL,
    kind         TEXT NOT NULL,
    domain       TEXT NOT NULL,
    level        INTEGER NOT NULL,
    split        TEXT NOT NULL CHECK (split = 'practice'),
    language     TEXT NOT NULL,
    siblings     TEXT NOT NULL,
    marks        TEXT NOT NULL,
    student      TEXT NOT NULL,
    project      TEXT NOT NULL,
    text         TEXT NOT NULL,
    consolidated INTEGER NOT NULL DEFAULT 0,
    at           INTEGER NOT NULL,
    UNIQUE (plan, student, try)
) STRICT;
CREATE INDEX episodes_by_student ON episodes (student, consolidated);

CREATE VIRTUAL TABLE episode_words USING fts5 (text, content = episodes, content_rowid = id, tokenize = 'porter unicode61');
-- +goose StatementBegin
CREATE TRIGGER episodes_indexed AFTER INSERT ON episodes BEGIN
    INSERT INTO episode_words (rowid, text) VALUES (new.id, new.text);
END;
-- +goose StatementEnd

-- The user's notes as each batch found them, so that an exam can read them as they stood.
CREATE TABLE notes (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    path  TEXT NOT NULL,
    stamp TEXT NOT NULL, -- changes with the file
    text  TEXT NOT NULL,
    since INTEGER NOT NULL,
    until INTEGER        -- null for the note as it is now
) STRICT;
CREATE UNIQUE INDEX notes_now ON notes (path) WHERE until IS NULL;

CREATE VIRTUAL TABLE note_words USING fts5 (path, text, content = notes, content_rowid = id, tokenize = 'porter unicode61');
-- +goose StatementBegin
CREATE TRIGGER notes_indexed AFTER INSERT ON notes BEGIN
    INSERT INTO note_words (rowid, path, text) VALUES (new.id, new.path, new.text);
END;
CREATE TRIGGER notes_dropped AFTER DELETE ON notes BEGIN
    INSERT INTO note_words (note_words, rowid, path, text) VALUES ('delete', old.id, old.path, old.text);
END;
-- +goose StatementEnd

ALTER TABLE batches ADD COLUMN began INTEGER NOT NULL DEFAULT 0;
ALTER TABLE batches ADD COLUMN resume TEXT; -- the request as JSON, if waking may ask it again
