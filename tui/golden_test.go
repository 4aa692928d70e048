package tui

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"agentschool/model"
)

// TestGoldenScreens draws every screen at three sizes. To keep the files short,
// lines lose their trailing spaces, and a run of empty ones is written as its length.
func TestGoldenScreens(t *testing.T) {
	trailing, empty := regexp.MustCompile(`(?m) +$`), regexp.MustCompile(`(?m)(^ *│?\n){3,}`)
	for _, size := range [][2]int{{80, 24}, {120, 40}, {220, 60}} {
		var got strings.Builder
		drive(t, &fake{firstRun: true}, func(d driver) {
			shoot := func(keys string) {
				d.press(keys)
				fmt.Fprintf(&got, "== %s\n%s\n", keys, empty.ReplaceAllStringFunc(trailing.ReplaceAllString(d.screen(), ""), func(run string) string {
					return fmt.Sprintf("(%d empty lines)\n", strings.Count(run, "\n"))
				}))
			}
			d.resize(size[0], size[1])
			shoot("r")
			shoot("m")
			d.press("s")
			d.emit(model.Event{Kind: model.BatchStarted, Total: 1})
			d.finishAttempt()
			close(d.fake.events)
			d.idle()
			for _, title := range tabs {
				shoot(digit(title))
			}
			shoot("3 v")
		})
		path := fmt.Sprintf("testdata/%dx%d.golden", size[0], size[1])
		if *update {
			if err := os.WriteFile(path, []byte(got.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path); err != nil || string(want) != got.String() {
			t.Errorf("%v\n%s\nIf the change is meant, run: go test ./tui -update", err, udiff.Unified(path, "drawn", string(want), got.String()))
		}
	}
}
