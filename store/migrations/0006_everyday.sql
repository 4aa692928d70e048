-- +goose Up
-- The work that connected agents did for the user, one row for each request that changed files.
CREATE TABLE pieces (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    student  TEXT NOT NULL,
    project  TEXT NOT NULL,
    request  TEXT NOT NULL,
    outcome  TEXT NOT NULL,
    caught   TEXT NOT NULL, -- a JSON array, as is the next
    attempts TEXT NOT NULL,
    why      TEXT NOT NULL,
    at       INTEGER NOT NULL
) STRICT;
CREATE INDEX pieces_by_student ON pieces (student, outcome);
