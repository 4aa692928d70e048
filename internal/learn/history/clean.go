package history

import (
	"strings"

	"agentschool/internal/host/secret"
	"agentschool/internal/text/lazy"
	"agentschool/internal/text/plain"
)

const hiddenSecret = "[hidden:secret]"

// typedSecret matches the ways in which people type a secret that the rules for files miss. Its last group is the secret.
var typedSecret = []lazy.Pattern{
	lazy.Regexp(`(://[^\s/:@]*:)([^\s/]+)@`),
	lazy.Regexp(`(?i)(\b(?:bearer|authorization: *(?:basic|token)) +)([\w.~+/=-]*\d[\w.~+/=-]{6,}|[\w.~+/=-]{20,})`),
	lazy.Regexp(`(\b[A-Z_]*(?:PASSWORD|PASSWD|SECRET|TOKEN|_KEY)=["']?|--(?:password|token|api-key|secret)[= ]["']?)([^\s"'$-][^\s"']{3,})`),
	lazy.Regexp(`(?i)(\b(?:password|passphrase|passwd|secret|token|api key)["']?(?: is|:| ?=) ?["'` + "`" + `]?)([^\s"'` + "`" + `(]*\d[^\s"'` + "`" + `(]*)`),
	lazy.Regexp(`(\b)(sk-[\w-]{20,})`),
	lazy.Regexp(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----)(.*?)(?:-----END|$)`),
}

// clean removes secrets and control sequences, and only then shortens the text, so that no secret is cut in two.
func (rd Reader) clean(text string, longest int) string {
	const longestSecret = 16 << 10
	text = rd.Keys.Hide(plain.Text(text[:min(len(text), longest+longestSecret)]))
	for _, value := range secret.Find("", text) {
		text = strings.ReplaceAll(text, value, hiddenSecret)
	}
	for _, pattern := range typedSecret {
		for _, m := range pattern().FindAllStringSubmatch(text, -1) {
			if len(m[2]) >= 4 && !strings.HasPrefix(m[2], "[hidden:") && !strings.HasPrefix(m[2], "${") {
				text = strings.ReplaceAll(text, m[0], m[1]+hiddenSecret+m[0][len(m[1])+len(m[2]):])
			}
		}
	}
	if text = strings.TrimSpace(text); len(text) > longest {
		text = text[:longest] + "..."
	}
	return strings.ToValidUTF8(text, "")
}
