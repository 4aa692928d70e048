-- +goose Up
-- What each model call, analysis and re-run of a sleep gave, so that none is paid for twice.
CREATE TABLE sleep_steps (
    key  TEXT PRIMARY KEY, -- the hash of what was asked
    body TEXT NOT NULL
) STRICT;

CREATE INDEX sleeps_by_student ON sleeps (student);
