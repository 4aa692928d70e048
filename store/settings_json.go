package store

import (
	"context"
	"encoding/json"
)

// SettingJSON decodes the internal setting stored under key into v. It leaves v unchanged if there is none.
func (s *Store) SettingJSON(ctx context.Context, key string, v any) error {
	text, err := s.Setting(ctx, key)
	if err != nil || text == "" {
		return err
	}
	return json.Unmarshal([]byte(text), v)
}

// SetSettingJSON stores v as an internal setting.
func (s *Store) SetSettingJSON(ctx context.Context, key string, v any) error {
	return execute(ctx, s.db, `INSERT OR REPLACE INTO meta VALUES (?, ?)`, key, asJSON{v})
}
