-- +goose Up
ALTER TABLE records ADD COLUMN role TEXT NOT NULL DEFAULT ''; -- the version of the author's role
ALTER TABLE records ADD COLUMN link TEXT NOT NULL DEFAULT ''; -- the hash of this record and of the link before it
