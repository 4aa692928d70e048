-- +goose Up

-- What the user was asked about two invariants. The answer is empty until it is given.
CREATE TABLE invariant_questions (
    digest TEXT PRIMARY KEY,
    text   TEXT NOT NULL,
    answer TEXT NOT NULL DEFAULT '' CHECK (answer IN ('', 'yes', 'no'))
) STRICT;
