-- +goose Up
-- A task's type of work and its part of the repository. A task's body omits both.
ALTER TABLE tasks ADD COLUMN work_type TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN part TEXT NOT NULL DEFAULT '';
ALTER TABLE attempts ADD COLUMN work_type TEXT NOT NULL DEFAULT '';
ALTER TABLE attempts ADD COLUMN part TEXT NOT NULL DEFAULT '';

CREATE TEMP TABLE kinds (hash TEXT PRIMARY KEY, kind TEXT);
INSERT INTO kinds SELECT hash, work_kind(body) FROM blobs WHERE hash IN (SELECT body FROM tasks UNION SELECT task FROM plans);
UPDATE tasks SET work_type = k.kind ->> 0, part = k.kind ->> 1 FROM kinds k WHERE k.hash = body;
UPDATE attempts SET work_type = k.kind ->> 0, part = k.kind ->> 1 FROM plans p JOIN kinds k ON k.hash = p.task WHERE p.id = plan;
UPDATE attempts SET work_type = t.work_type, part = t.part FROM tasks t WHERE plan IS NULL AND t.course = attempts.course AND t.id = task;
DROP TABLE kinds;

-- There are now two digests of the attempts: 1 for profiles, and 2 for the map and the advice.
DROP TRIGGER attempts_changed;
DROP TRIGGER attempts_deleted;
DROP TABLE ledger;
CREATE TABLE ledger (
    id   INTEGER PRIMARY KEY,
    body BLOB NOT NULL
) STRICT;
-- +goose StatementBegin
CREATE TRIGGER attempts_changed
AFTER UPDATE OF course, task, domain, level, siblings, marks, outcome, score, batch_time, work_type, part ON attempts BEGIN
    INSERT OR REPLACE INTO ledger VALUES (1, CAST('stale ' || random() AS BLOB)), (2, CAST('stale ' || random() AS BLOB));
END;
CREATE TRIGGER attempts_deleted AFTER DELETE ON attempts BEGIN
    INSERT OR REPLACE INTO ledger VALUES (1, CAST('stale ' || random() AS BLOB)), (2, CAST('stale ' || random() AS BLOB));
END;
-- +goose StatementEnd
