package app

import (
	"context"
	"fmt"
	"strings"

	"agentschool/model"
)

// Trusted is a project whose settings the user has trusted.
type Trusted struct {
	Project string `json:"project"`
	// Files are the settings, and Hash their content. Any change to them ends the trust.
	Files []string `json:"files"`
	Hash  string   `json:"hash"`
}

const settingsFolder = ".school/"

func settingsOf(ws model.Workspace) (model.Files, error) {
	files := model.Files{}
	for _, path := range ws.Paths() {
		// Settings would be read through a link, or on some disks in other letters, without being listed here.
		if top, _, _ := strings.Cut(path, "/"); strings.EqualFold(top+"/", settingsFolder) && !strings.HasPrefix(path, settingsFolder) {
			return nil, fmt.Errorf("this project's %s is not a plain folder called .school, so its settings cannot be trusted; make it one, or remove it", top)
		}
		if strings.HasPrefix(path, settingsFolder) {
			file, err := ws.Read(path)
			if err != nil {
				return nil, err
			}
			files[path] = file
		}
	}
	return files, nil
}

func trustKey(project string) string { return "trust/" + project }

// Trust lets the settings of the project around the current folder, as they are now, count toward auto.
func (a *App) Trust(ctx context.Context) (Trusted, error) {
	p, err := a.snapshot(ctx)
	if err != nil {
		return Trusted{}, err
	}
	files, err := settingsOf(p.workspace)
	if err != nil {
		return Trusted{}, err
	}
	t := Trusted{Project: p.Root, Files: append([]string{}, files.Paths()...), Hash: model.Hash(files)}
	return t, a.store.SetSetting(ctx, trustKey(p.ID()), t.Hash)
}

// untrusted reports whether a project's tree has settings other than those that the user trusted.
func (a *App) untrusted(ctx context.Context, project string, ws model.Workspace) (bool, error) {
	files, err := settingsOf(ws)
	if err != nil || len(files) == 0 {
		return false, err
	}
	trusted, err := a.store.Setting(ctx, trustKey(project))
	if err == nil && trusted != model.Hash(files) {
		trusted, err = a.store.Setting(ctx, editedKey(project))
	}
	return trusted != model.Hash(files), err
}
