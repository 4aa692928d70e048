-- +goose Up
-- One row for each request in a coding agent's transcripts. These have no plan, so they are not in episodes.
CREATE TABLE history (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    key           TEXT NOT NULL,
    project       TEXT NOT NULL,
    conversation  TEXT NOT NULL,
    agent         TEXT NOT NULL,
    model         TEXT NOT NULL,
    at            INTEGER NOT NULL,
    request       TEXT NOT NULL,
    correction    INTEGER NOT NULL,
    before        TEXT NOT NULL,
    reply         TEXT NOT NULL,
    edits         TEXT NOT NULL, -- JSON
    tests         TEXT NOT NULL, -- JSON
    input_tokens  INTEGER,
    output_tokens INTEGER,
    cost_usd      REAL,
    steps         INTEGER NOT NULL,
    UNIQUE (project, key)
) STRICT;

CREATE VIRTUAL TABLE history_words USING fts5 (request, reply, edits, tests, content = history, content_rowid = id, tokenize = 'porter unicode61');
-- +goose StatementBegin
CREATE TRIGGER history_added AFTER INSERT ON history BEGIN
    INSERT INTO history_words (rowid, request, reply, edits, tests) VALUES (new.id, new.request, new.reply, new.edits, new.tests);
END;
CREATE TRIGGER history_removed AFTER DELETE ON history BEGIN
    INSERT INTO history_words (history_words, rowid, request, reply, edits, tests) VALUES ('delete', old.id, old.request, old.reply, old.edits, old.tests);
END;
CREATE TRIGGER history_changed AFTER UPDATE ON history BEGIN
    INSERT INTO history_words (history_words, rowid, request, reply, edits, tests) VALUES ('delete', old.id, old.request, old.reply, old.edits, old.tests);
    INSERT INTO history_words (rowid, request, reply, edits, tests) VALUES (new.id, new.request, new.reply, new.edits, new.tests);
END;
-- +goose StatementEnd

-- The commits that those conversations led to, each of which may become a task.
CREATE TABLE history_commits (
    project   TEXT NOT NULL,
    hash      TEXT NOT NULL,
    statement TEXT NOT NULL,
    share     REAL NOT NULL,
    PRIMARY KEY (project, hash)
) STRICT;
