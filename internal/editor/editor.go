// Package editor starts the user's editor.
package editor

import (
	"cmp"
	"os"
	"os/exec"
)

// Command opens files, from the folder dir, in VISUAL, or else EDITOR, or else vi. As with git, the setting may hold arguments.
func Command(dir string, files ...string) *exec.Cmd {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	cmd := exec.Command("sh", append([]string{"-c", editor + ` "$@"`, "sh"}, files...)...)
	cmd.Dir = dir
	return cmd
}
