-- +goose Up
ALTER TABLE plans ADD COLUMN live INTEGER NOT NULL DEFAULT 0;
-- A correction is a plan of its own, whose origin is the first of its line. A child names that first as its parent.
ALTER TABLE plans ADD COLUMN parent INTEGER NOT NULL DEFAULT 0;
ALTER TABLE plans ADD COLUMN origin INTEGER NOT NULL DEFAULT 0;
ALTER TABLE plans ADD COLUMN superseded INTEGER NOT NULL DEFAULT 0;
CREATE INDEX plans_by_parent ON plans (parent) WHERE live;
CREATE INDEX plans_by_origin ON plans (origin) WHERE live;
