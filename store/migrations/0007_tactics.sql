-- +goose Up
ALTER TABLE attempts ADD COLUMN tactic TEXT NOT NULL DEFAULT '';
CREATE INDEX attempts_with_tactic ON attempts (student, id) WHERE tactic != '';
