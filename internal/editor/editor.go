// Package editor starts the user's editor.
package editor

import (
	"cmp"
	"os"
	"os/exec"
)

// Command opens files in VISUAL, or else EDITOR, or else vi. As with git, the setting may hold arguments.
func Command(files ...string) *exec.Cmd {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	return exec.Command("sh", append([]string{"-c", editor + ` "$@"`, "sh"}, files...)...)
}
