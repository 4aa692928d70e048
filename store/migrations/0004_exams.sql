-- +goose Up
-- The expression must stay the same as `paper` in exams.go, or no query uses the index.
CREATE INDEX attempts_by_paper ON attempts (student, course || char(31) || task || char(31) || tries_allowed, at)
    WHERE purpose = 'exam';
