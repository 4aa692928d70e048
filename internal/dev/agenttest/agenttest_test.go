package agenttest

import (
	"net"
	"os"
	"testing"
)

func TestOfflineHasOnlyLoopbackAndNoInheritedVariables(t *testing.T) {
	if os.Getenv(offlineVar) == "" {
		t.Setenv("ANTHROPIC_API_KEY", "the-developers-own")
	}
	Offline(t, func(t *testing.T) {
		if key := os.Getenv("ANTHROPIC_API_KEY"); key != "" {
			t.Errorf("inherited the key %q", key)
		}
		interfaces, err := net.Interfaces()
		if err != nil {
			t.Fatal(err)
		}
		for _, i := range interfaces {
			if up := i.Flags&net.FlagUp != 0; up != (i.Name == "lo") {
				t.Errorf("%s is up: %v", i.Name, up)
			}
		}
	})
}
