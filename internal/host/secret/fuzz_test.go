package secret

import (
	"strings"
	"testing"
)

// FuzzMask checks that no secret is left in masked text, and that Unmask restores every byte.
func FuzzMask(f *testing.F) {
	f.Add("x = 'ghp_" + random + "'\r\nDB_PASSWORD = \"hunter2hunter2\" # caf\xe9\n")
	f.Add("url: postgres://me:s3cr3t-pw@db/x\nservice_token:\n  " + random + "\nsee a-known-key-1a-known-key-12")
	f.Add("-----BEGIN RSA " + "PRIVATE KEY-----\n" + strings.Repeat(random+"\n", 2) + "-----END RSA " + "PRIVATE KEY----- SCHOOL_MASKED_0123456789ab")
	m := Masker{Salt: []byte("salt"), Keys: Keys{"a-known-key-1": "K", "a-known-key-12": "L"}}
	f.Fuzz(func(t *testing.T, text string) {
		found := m.Secrets("a.yaml", []byte(text))
		masked := m.Mask(text, found)
		if got := m.Unmask(masked, found); got != text {
			t.Errorf("it was masked as %q, and came back as %q", masked, got)
		}
		for _, value := range found {
			if strings.Contains(placeholders().ReplaceAllString(masked, "\x00\x00"), value) {
				t.Errorf("%q is still in %q", value, masked)
			}
		}
	})
}
