package toolchain

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
)

// An ignored file is private unless it shows that a build made it.
var (
	productFolder = regexp.MustCompile(`^(?:gen|generated|__generated__|.*\.egg-info)$`)
	productName   = regexp.MustCompile(`(?:^|/)_*version_*\.(?:py|go|[jt]s|rs)$|_pb2(?:_grpc)?\.pyi?$|\.(?:so|node)$|` +
		`\.egg-info/(?:PKG-INFO|entry_points\.txt|top_level\.txt)$`)
	sourceName  = regexp.MustCompile(`\.(?:pyi?|go|[cm]?[jt]sx?|rs)$`)
	generatedBy = regexp.MustCompile(`(?i)^(?:.*\n){0,9}\W*(?:@generated|(?:code |file |this file (?:is|was) )?(?:auto-?|automatically )?generated\b)`)
	secretName  = regexp.MustCompile(`(?i)secret|credential|passw|settings|config|(?:^|[/._-])(?:env|environment|keys?|tokens?|local)(?:[/._-]|$)`)
	// installed folders may be listed file by file, when they ignore themselves.
	installed = regexp.MustCompile(`(?:^|/)(?:\.[^/]+|site-packages|node_modules|target|build)/`)
)

// products reads the ignored files that a build made and the tests may import.
func (p project) products() []entry {
	var found []entry
	checkout := os.DirFS(p.top)
	for _, ignored := range p.ignored {
		if strings.HasSuffix(ignored, "/") && !productFolder.MatchString(path.Base(ignored)) {
			continue
		}
		if info, err := os.Lstat(p.path(ignored)); err != nil || info.Mode()&fs.ModeSymlink != 0 {
			continue
		}
		// The callback returns no error: what cannot be read is left out.
		_ = fs.WalkDir(checkout, path.Clean(ignored), func(name string, d fs.DirEntry, err error) error {
			if err == nil && d.Type().IsRegular() {
				if data, ok := p.product(name); ok {
					found = append(found, entry{Name: name, Data: string(data)})
				}
			}
			return nil
		})
	}
	return found
}

func (p project) product(name string) ([]byte, bool) {
	named := productName.MatchString(name)
	if !named && !sourceName.MatchString(name) || secretName.MatchString(path.Base(name)) || installed.MatchString(name) {
		return nil, false
	}
	// A module compiled from the Python beside it would hide the work's edits.
	if stem, _, _ := strings.Cut(path.Base(name), "."); path.Ext(name) == ".so" && exists(p.path(path.Join(path.Dir(name), stem+".py"))) {
		return nil, false
	}
	data, err := os.ReadFile(p.path(name))
	return data, err == nil && (named || generatedBy.Match(data))
}
