package facts

import (
	"regexp"
	"strings"
)

var (
	bold     = regexp.MustCompile(`(^|[\s(])\*\*([^\s*][^*]*)\*\*`)
	receiver = regexp.MustCompile(`\(\*?(\w+)\)\.`)
	call     = regexp.MustCompile(`([\pL\pN_])\([^()]*\)`)
)

// Unbold takes Markdown's bold marks out of a line, and leaves code such as **kwargs.
func Unbold(line string) string { return bold.ReplaceAllString(line, "$1$2") }

// Bare rewrites the names in a piece of an answer as they are looked up:
// `(*Cache).Get(key)` becomes Cache.Get.
func Bare(text string) string {
	text = strings.NewReplacer("`", "", `"`, "", "'", "", "::", ".").Replace(text)
	return call.ReplaceAllString(receiver.ReplaceAllString(text, "$1."), "$1")
}
