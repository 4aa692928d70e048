package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const top = "../.."

// page is a Markdown file of the manual, parted into what it tells the reader to type and the rest.
type page struct {
	path     string // from the top of the repository
	commands []string
	prose    string
}

func manual(t *testing.T) []page {
	atTop, _ := filepath.Glob(top + "/*.md")
	inDocs, _ := filepath.Glob(top + "/docs/*.md")
	if len(atTop) == 0 || len(inDocs) == 0 {
		t.Fatal("found no manual")
	}
	var pages []page
	for _, path := range append(atTop, inDocs...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, readPage(strings.TrimPrefix(path, top+"/"), string(text)))
	}
	return pages
}

// looksTyped finds a command outside a shell block, so that leaving off the label does not hide one.
var looksTyped = regexp.MustCompile(`^(\$ |(\w+=\S* )*(school|school-cluster|go|make)( |$))`)

func readPage(path, text string) page {
	p := page{path: path}
	var fenced bool
	var label string
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "")) {
		code := strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(code, "```"):
			fenced, label = !fenced, strings.TrimLeft(code, "`")
		case !fenced && !strings.HasPrefix(line, "    "):
			p.prose += line
		case code == "" || code[0] == '#':
		case fenced && slices.Contains([]string{"sh", "bash", "shell"}, label), looksTyped.MatchString(code):
			p.commands = append(p.commands, strings.TrimPrefix(code, "$ "))
		}
	}
	return p
}

func TestAPageIsReadForEveryWayToShowACommand(t *testing.T) {
	p := readPage("", "school in prose\n```sh\n# a note\nls \\\n -l\n```\n```\n$ school a\noutput\nA=1 go b\n```\n\n    make c\n")
	if want := []string{"ls  -l", "school a", "A=1 go b", "make c"}; !slices.Equal(p.commands, want) || p.prose != "school in prose\n\n" {
		t.Errorf("got %q", p)
	}
}
