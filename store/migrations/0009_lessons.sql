-- +goose Up
-- Further forms of rule, each as JSON.
ALTER TABLE rules ADD COLUMN checks TEXT NOT NULL DEFAULT 'null';
ALTER TABLE rules ADD COLUMN approach TEXT NOT NULL DEFAULT 'null';
ALTER TABLE rules ADD COLUMN cites TEXT NOT NULL DEFAULT 'null';

-- Each arm may attempt a task again. The other two columns count how many of those repeats it solved.
ALTER TABLE trial_pairs ADD COLUMN repeats INTEGER NOT NULL DEFAULT 0;
ALTER TABLE trial_pairs ADD COLUMN with_again INTEGER NOT NULL DEFAULT 0;
ALTER TABLE trial_pairs ADD COLUMN without_again INTEGER NOT NULL DEFAULT 0;
