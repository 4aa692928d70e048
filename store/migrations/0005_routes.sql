-- +goose Up
DROP TABLE records;
CREATE TABLE records (
    id       INTEGER PRIMARY KEY,
    plan     INTEGER NOT NULL REFERENCES plans,
    branch   INTEGER NOT NULL DEFAULT 0,
    rung     INTEGER NOT NULL,
    try      INTEGER NOT NULL,
    phase    TEXT NOT NULL,
    part     TEXT NOT NULL,
    inputs   TEXT NOT NULL, -- a JSON array of steps
    author   TEXT NOT NULL,
    envelope TEXT NOT NULL,
    body     TEXT NOT NULL,
    at       INTEGER NOT NULL, -- Unix milliseconds, as in every table
    UNIQUE (plan, branch, rung, try, phase, part)
) STRICT;

-- +goose StatementBegin
CREATE TRIGGER records_stay BEFORE UPDATE ON records BEGIN SELECT RAISE(ABORT, 'records are append-only'); END;
CREATE TRIGGER records_last BEFORE DELETE ON records BEGIN SELECT RAISE(ABORT, 'records are append-only'); END;
-- +goose StatementEnd

-- Each time that a student was offered a task that could go up.
CREATE TABLE routes (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    plan       INTEGER NOT NULL REFERENCES plans,
    student    TEXT NOT NULL,
    top        TEXT NOT NULL, -- the last student on its ladder
    course     TEXT NOT NULL,
    task       TEXT NOT NULL,
    record     REAL NOT NULL,
    confidence REAL,
    estimate   REAL NOT NULL,
    explored   INTEGER NOT NULL,
    capped     INTEGER NOT NULL,
    passed_to  TEXT NOT NULL,
    reason     TEXT NOT NULL,
    paid       INTEGER NOT NULL, -- it went to a paid student
    closed     TEXT NOT NULL DEFAULT '', -- how it left the user's queue
    seconds    REAL NOT NULL, -- these three are what asking the student cost
    tokens     INTEGER NOT NULL,
    cost_usd   REAL NOT NULL,
    at         INTEGER NOT NULL,
    UNIQUE (plan, student)
) STRICT;
CREATE INDEX routes_by_student ON routes (student);
CREATE INDEX routes_paid ON routes (at) WHERE paid;
