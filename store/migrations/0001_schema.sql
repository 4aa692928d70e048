-- +goose Up
CREATE TABLE meta (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;
INSERT INTO meta VALUES ('uuid', lower(hex(randomblob(16))));

CREATE TABLE blobs (
    hash    TEXT PRIMARY KEY,
    remains TEXT NOT NULL DEFAULT '', -- once the body is pruned, the hash of what is left of it
    body    BLOB NOT NULL
) STRICT;

CREATE TABLE tasks (
    course   TEXT NOT NULL,
    id       TEXT NOT NULL,
    position INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    domain   TEXT NOT NULL,
    level    INTEGER NOT NULL,
    split    TEXT NOT NULL,
    language TEXT NOT NULL,
    siblings TEXT NOT NULL,
    marks    TEXT NOT NULL, -- a JSON array
    body     TEXT NOT NULL, -- a blob's hash, as in every table
    checks   TEXT,          -- null until the task is validated
    PRIMARY KEY (course, id)
) STRICT;

-- The commits and bugs that have been tried for a course, whether or not they became tasks.
CREATE TABLE tried (
    course    TEXT NOT NULL,
    candidate TEXT NOT NULL,
    PRIMARY KEY (course, candidate)
) STRICT, WITHOUT ROWID;

CREATE TABLE batches (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    request  TEXT NOT NULL, -- the hash of what was asked, by which it is resumed
    tasks    TEXT NOT NULL, -- a JSON array
    finished INTEGER NOT NULL DEFAULT 0,
    began    INTEGER NOT NULL DEFAULT 0,
    resume   TEXT -- the request as JSON, if waking may ask it again
) STRICT;
CREATE INDEX batches_by_request ON batches (request);

-- A correction is a plan of its own, whose origin is the first of its line. A child names that first as its parent.
CREATE TABLE plans (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    batch      INTEGER NOT NULL REFERENCES batches,
    position   INTEGER NOT NULL,
    task       TEXT NOT NULL,
    body       TEXT NOT NULL,
    live       INTEGER NOT NULL DEFAULT 0,
    parent     INTEGER NOT NULL DEFAULT 0,
    origin     INTEGER NOT NULL DEFAULT 0,
    superseded INTEGER NOT NULL DEFAULT 0,
    pruned     INTEGER NOT NULL DEFAULT 0,
    UNIQUE (batch, position)
) STRICT;
CREATE INDEX plans_by_parent ON plans (parent) WHERE live;
CREATE INDEX plans_by_origin ON plans (origin) WHERE live;

CREATE TABLE records (
    id       INTEGER PRIMARY KEY,
    plan     INTEGER NOT NULL REFERENCES plans,
    rung     INTEGER NOT NULL,
    try      INTEGER NOT NULL,
    phase    TEXT NOT NULL,
    part     TEXT NOT NULL,
    inputs   TEXT NOT NULL, -- a JSON array of steps
    author   TEXT NOT NULL,
    envelope TEXT NOT NULL,
    body     TEXT NOT NULL,
    at       INTEGER NOT NULL, -- Unix milliseconds, as in every table
    role     TEXT NOT NULL DEFAULT '', -- the version of the author's role
    link     TEXT NOT NULL DEFAULT '', -- the hash of this record and of the link before it
    UNIQUE (plan, rung, try, phase, part)
) STRICT;

-- +goose StatementBegin
CREATE TRIGGER records_stay BEFORE UPDATE ON records BEGIN SELECT RAISE(ABORT, 'records are append-only'); END;
CREATE TRIGGER records_last BEFORE DELETE ON records BEGIN SELECT RAISE(ABORT, 'records are append-only'); END;
-- +goose StatementEnd

CREATE TABLE attempts (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    plan          INTEGER REFERENCES plans, -- null for an imported result
    course        TEXT NOT NULL,
    task          TEXT NOT NULL,
    kind          TEXT NOT NULL,
    domain        TEXT NOT NULL,
    level         INTEGER NOT NULL,
    split         TEXT NOT NULL,
    language      TEXT NOT NULL,
    siblings      TEXT NOT NULL,
    marks         TEXT NOT NULL,
    project       TEXT NOT NULL,
    student       TEXT NOT NULL,
    setup         TEXT NOT NULL,
    purpose       TEXT NOT NULL,
    outcome       TEXT NOT NULL,
    score         INTEGER,
    rating        INTEGER,
    verdict       TEXT NOT NULL,
    review_passed INTEGER NOT NULL,
    gate          TEXT NOT NULL,
    flags         TEXT NOT NULL, -- a JSON array
    feedback      TEXT NOT NULL,
    signature     TEXT NOT NULL,
    sandbox       TEXT NOT NULL,
    tries         INTEGER NOT NULL,
    tries_allowed INTEGER NOT NULL,
    sitting       INTEGER NOT NULL, -- an exam's batch, or 0
    confidence    REAL,
    estimate      REAL,
    passed_to     TEXT NOT NULL,
    input_tokens  INTEGER,
    output_tokens INTEGER,
    cost_usd      REAL,
    seconds       REAL NOT NULL,
    at            INTEGER NOT NULL
) STRICT;
CREATE INDEX attempts_by_plan ON attempts (plan) WHERE plan IS NOT NULL;
CREATE INDEX attempts_by_student ON attempts (student);
-- The expression must stay the same as `paper` in exams.go, or no query uses the index.
CREATE INDEX attempts_by_paper ON attempts (student, course || char(31) || task || char(31) || tries_allowed, at)
    WHERE purpose = 'exam';

-- A digest of the attempts, so that a profile need not read them all. It can always be rebuilt.
CREATE TABLE ledger (
    id   INTEGER PRIMARY KEY CHECK (id = 1),
    body BLOB NOT NULL
) STRICT;

CREATE TABLE sleeps (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    student TEXT NOT NULL,
    body    TEXT NOT NULL
) STRICT;
CREATE INDEX sleeps_by_student ON sleeps (student);

-- The reviews of the work that stood when an attempt ended.
CREATE TABLE reviews (
    attempt  INTEGER NOT NULL REFERENCES attempts,
    critic   TEXT NOT NULL,
    lens     TEXT NOT NULL,
    role     TEXT NOT NULL,
    verdict  TEXT NOT NULL,
    passed   INTEGER NOT NULL,
    evidence TEXT NOT NULL,
    lowered  INTEGER NOT NULL,
    PRIMARY KEY (attempt, critic)
) STRICT;
CREATE INDEX reviews_by_critic ON reviews (critic, attempt);
CREATE INDEX reviews_by_lens ON reviews (lens, attempt);
CREATE INDEX reviews_by_verdict ON reviews (verdict, attempt);
CREATE INDEX reviews_by_evidence ON reviews (evidence, attempt);
-- The conditions must stay the same as `judged` and `flagged` in verdicts.go, or no query uses the indexes.
CREATE INDEX attempts_judged ON attempts (id) WHERE verdict != 'none' OR length(flags) > 4;
CREATE INDEX attempts_flagged ON attempts (id) WHERE length(flags) > 4;

-- The tasks on which the user has helped a student, each by the id that it shares with its siblings.
CREATE TABLE hints (
    student TEXT NOT NULL,
    project TEXT NOT NULL,
    course  TEXT NOT NULL,
    cluster TEXT NOT NULL,
    PRIMARY KEY (student, project, course, cluster)
) STRICT, WITHOUT ROWID;

-- The live work on which the user has decided: it is in their files, or was undone or discarded.
CREATE TABLE patches (
    attempt INTEGER PRIMARY KEY REFERENCES attempts,
    applied INTEGER NOT NULL
) STRICT;
CREATE INDEX attempts_offered ON attempts (project) WHERE purpose = 'live' AND kind = 'code' AND gate != 'reject';

CREATE TABLE role_versions (
    id      INTEGER PRIMARY KEY,
    version TEXT NOT NULL UNIQUE, -- the hash of text
    name    TEXT NOT NULL,
    source  TEXT NOT NULL,
    text    TEXT NOT NULL,
    at      INTEGER NOT NULL
) STRICT;

-- The role that each plan's student was given.
CREATE TABLE role_uses (
    version TEXT NOT NULL,
    plan    INTEGER PRIMARY KEY REFERENCES plans
) STRICT;

CREATE TABLE anchor_uses (
    anchor TEXT NOT NULL COLLATE NOCASE,
    plan   INTEGER NOT NULL REFERENCES plans,
    PRIMARY KEY (anchor, plan)
) STRICT, WITHOUT ROWID;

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

-- Each time that a student was offered a task that could go up.
CREATE TABLE routes (
    id         INTEGER PRIMARY KEY,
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

-- What each model call, analysis and re-run of a sleep gave, so that none is paid for twice.
CREATE TABLE sleep_steps (
    key  TEXT PRIMARY KEY, -- the hash of what was asked
    body TEXT NOT NULL
) STRICT;

-- What the user was asked about two invariants. The answer is empty until it is given.
CREATE TABLE invariant_questions (
    digest TEXT PRIMARY KEY,
    text   TEXT NOT NULL,
    answer TEXT NOT NULL DEFAULT '' CHECK (answer IN ('', 'yes', 'no'))
) STRICT;
