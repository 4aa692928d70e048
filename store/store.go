// Package store keeps courses, plans, records and attempts in SQLite.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/pressly/goose/v3"
)

// ErrNotFound reports that the database holds no such thing.
var ErrNotFound = errors.New("not found")

//go:embed migrations/*.sql
var migrations embed.FS

// Store is one user's database. Many goroutines and processes may use it at once.
type Store struct {
	db    *sql.DB
	locks string
	uuid  string
}

// Open opens the database at path, creating and migrating it as needed.
func Open(ctx context.Context, path string) (*Store, error) {
	s, err := open(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("cannot open the database %s: %w", path, err)
	}
	return s, nil
}

func open(ctx context.Context, path string) (*Store, error) {
	s := &Store{locks: filepath.Join(filepath.Dir(path), "locks")}
	if err := os.MkdirAll(s.locks, 0o700); err != nil {
		return nil, err
	}
	// Neither the switch to WAL nor a migration waits for another process that does the same.
	lease, err := s.acquire("migrate", true)
	if err != nil {
		return nil, err
	}
	defer lease.Release()
	// SQLite would create the file readable by everyone.
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return nil, err
		}
	}
	dsn := url.URL{Scheme: "file", Path: path, RawQuery: url.Values{
		"_pragma": {"busy_timeout(60000)", "journal_mode(WAL)", "synchronous(NORMAL)", "foreign_keys(ON)", "wal_autocheckpoint(4000)"},
		"_txlock": {"immediate"},
	}.Encode()}
	s.db = sql.OpenDB(connector(dsn.String()))
	// Goroutines queue for one connection more cheaply than SQLite's busy handler sleeps.
	s.db.SetMaxOpenConns(1)
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

func (s *Store) migrate(ctx context.Context) error {
	dir, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.db, dir)
	if err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > known {
		return errors.New("a newer version of school wrote it; upgrade school")
	}
	if current < known {
		if _, err := provider.Up(ctx); err != nil {
			return err
		}
	}
	return s.db.QueryRowContext(ctx, `SELECT value FROM meta WHERE key = 'uuid'`).Scan(&s.uuid)
}

// UUID tells this database's records from those of any other.
func (s *Store) UUID() string { return s.uuid }

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }
