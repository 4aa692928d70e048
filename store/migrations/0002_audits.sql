-- +goose Up
-- What each step of an audit gave, so that none is repeated.
CREATE TABLE audit_steps (
    key  TEXT PRIMARY KEY, -- the hash of the critic's set-up, the case and the phase
    body TEXT NOT NULL
) STRICT;

-- The latest figures of each critic on each set of cases.
CREATE TABLE audits (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    key     TEXT NOT NULL UNIQUE,
    figures TEXT NOT NULL -- a JSON object
) STRICT;

CREATE TABLE standings (
    setup    TEXT PRIMARY KEY,
    standing TEXT NOT NULL
) STRICT;
