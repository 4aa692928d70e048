package config

import (
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
)

// Places are the user's folders.
type Places struct{ Config, Data, Cache string }

// FindPlaces returns the XDG folders, or those under SCHOOL_HOME if it is set.
func FindPlaces() (Places, error) {
	if home := os.Getenv("SCHOOL_HOME"); home != "" {
		home, err := filepath.Abs(home)
		return PlacesUnder(home), err
	}
	return Places{
		Config: filepath.Join(xdg.ConfigHome, "school"),
		Data:   filepath.Join(xdg.DataHome, "school"),
		Cache:  filepath.Join(xdg.CacheHome, "school"),
	}, nil
}

// PlacesUnder keeps everything in one folder.
func PlacesUnder(home string) Places {
	return Places{Config: home, Data: home, Cache: filepath.Join(home, "cache")}
}

// ConfigFile is the path of config.yaml.
func (p Places) ConfigFile() string { return filepath.Join(p.Config, "config.yaml") }

// Database is the path of school.db.
func (p Places) Database() string { return filepath.Join(p.Data, "school.db") }
