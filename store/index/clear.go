package index

import (
	"os"
	"path/filepath"

	"agentschool/internal/folderlock"
)

// Clear deletes the caches in a folder, once nobody is using them, and counts them. With dry it only counts.
func Clear(dir string, dry bool) (caches int, bytes int64, err error) {
	release, err := folderlock.Own(dir)
	if err != nil {
		return 0, 0, err
	}
	defer release()
	files, err := os.ReadDir(dir)
	if err != nil {
		return 0, 0, err
	}
	for _, file := range files {
		info, err := file.Info()
		if err == nil && !dry {
			err = os.Remove(filepath.Join(dir, file.Name()))
		}
		if err != nil {
			return 0, 0, err
		}
		if bytes += info.Size(); filepath.Ext(file.Name()) == ".db" {
			caches++
		}
	}
	return caches, bytes, nil
}
