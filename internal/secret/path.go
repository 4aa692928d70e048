// Package secret knows which files keys are kept in, and hides the keys that the user has given us.
package secret

import (
	"path"
	"slices"
	"strings"
)

var (
	endings   = []string{".env", ".pem", ".key", ".p12", ".pfx", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials"}
	sshKeys   = []string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}
	templates = []string{".example", ".sample", ".template", ".dist"}
)

// Path reports whether a path is one that keys are kept under. Such a file is never shown, even if git tracks it.
func Path(name string) bool {
	for part := range strings.SplitSeq(strings.ToLower(name), "/") {
		ending := path.Ext(part)
		if strings.HasPrefix(part, ".env") && !slices.Contains(templates, ending) || slices.Contains(endings, ending) || slices.Contains(sshKeys, part) {
			return true
		}
	}
	return false
}
