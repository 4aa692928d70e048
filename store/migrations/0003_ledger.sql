-- +goose Up
-- A digest of the attempts, so that a profile need not read them all. It can always be rebuilt.
CREATE TABLE ledger (
    id   INTEGER PRIMARY KEY CHECK (id = 1),
    body BLOB NOT NULL
) STRICT;
