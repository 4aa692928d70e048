-- +goose Up
CREATE TABLE rules (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    student    TEXT NOT NULL,
    project    TEXT NOT NULL,
    language   TEXT NOT NULL,
    mistake    TEXT NOT NULL,
    text       TEXT NOT NULL,
    example    TEXT NOT NULL, -- JSON, as are the next three
    signatures TEXT NOT NULL,
    sources    TEXT NOT NULL,
    validated  TEXT NOT NULL,
    mend       TEXT NOT NULL,
    basis      TEXT NOT NULL,
    created    INTEGER NOT NULL,
    state      TEXT NOT NULL,
    reason     TEXT NOT NULL,
    unproven   INTEGER NOT NULL,
    awaiting   INTEGER NOT NULL,
    setup      TEXT NOT NULL,
    UNIQUE (student, project, language, mistake)
) STRICT;

CREATE TABLE rule_events (
    id     INTEGER PRIMARY KEY,
    rule   INTEGER NOT NULL REFERENCES rules,
    state  TEXT NOT NULL,
    reason TEXT NOT NULL,
    at     INTEGER NOT NULL
) STRICT;
CREATE INDEX rule_events_by_rule ON rule_events (rule, at);

-- The rules that each plan outside a trial was given.
CREATE TABLE rule_uses (
    rule INTEGER NOT NULL,
    plan INTEGER NOT NULL REFERENCES plans,
    PRIMARY KEY (rule, plan)
) STRICT, WITHOUT ROWID;

CREATE TABLE trials (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    student TEXT NOT NULL,
    kind    TEXT NOT NULL,
    rules   TEXT NOT NULL, -- a JSON array
    winner  INTEGER REFERENCES trials, -- the trial that a placebo follows
    carried REAL NOT NULL,
    verdict TEXT NOT NULL
) STRICT;

CREATE TABLE trial_pairs (
    id              INTEGER PRIMARY KEY,
    trial           INTEGER NOT NULL REFERENCES trials,
    cluster         TEXT NOT NULL,
    course          TEXT NOT NULL,
    task            TEXT NOT NULL,
    with_attempt    INTEGER NOT NULL,
    with_solved     INTEGER NOT NULL,
    without_attempt INTEGER NOT NULL,
    without_solved  INTEGER NOT NULL,
    UNIQUE (trial, cluster)
) STRICT;

-- The key is what holds a task and its siblings to one observation for each rule.
CREATE TABLE rule_observations (
    rule    INTEGER NOT NULL REFERENCES rules,
    cluster TEXT NOT NULL,
    PRIMARY KEY (rule, cluster)
) STRICT, WITHOUT ROWID;

-- Attempts that trials share.
CREATE TABLE trial_arms (
    arm     TEXT NOT NULL, -- the hash of the set-up, the limits and the rules given
    task    TEXT NOT NULL, -- the hash of the task's body
    attempt INTEGER NOT NULL REFERENCES attempts,
    PRIMARY KEY (arm, task)
) STRICT, WITHOUT ROWID;
