package course

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"agentschool/internal/text/jsonfile"
)

// Request is the text of a live task, with a short name for it.
type Request struct{ Name, Statement string }

type issue struct {
	Number      id
	Title, Body string
}

var (
	issueList = regexp.MustCompile(`\A\[\s*(\{\s*"|\]\z)`)
	// issueObjects matches one issue, or one to a line. gh sorts the keys, so others may come first.
	issueObjects = regexp.MustCompile(`(?s)\A\{\s*(".*)?"(number|title|body)"\s*:.*\}\z`)
)

// Requests parses either one statement or the output of `gh issue list --json number,title,body`.
func Requests(text string) ([]Request, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, errors.New(`the task is empty; say what is to be done, as in "fix the off-by-one in the parser", or name a course with --course`)
	}
	if !issueList.MatchString(text) && !issueObjects.MatchString(text) {
		return []Request{{slug(text), text}}, nil
	}
	const how = "list them with `gh issue list --json number,title,body`"
	var requests []Request
	for o, err := range jsonfile.Objects[issue]("the list of issues", strings.NewReader(text)) {
		if err != nil {
			return nil, fmt.Errorf("%w; %s", err, how)
		}
		statement := strings.TrimSpace(o.Value.Title + "\n\n" + strings.ReplaceAll(o.Value.Body, "\r\n", "\n"))
		if statement == "" {
			return nil, fmt.Errorf("entry %d of the list has no title or body; %s", len(requests)+1, how)
		}
		name := slug(statement)
		if number, err := strconv.Atoi(string(o.Value.Number)); err == nil && number > 0 {
			name = fmt.Sprintf("%d-%s", number, name)
		}
		requests = append(requests, Request{name, statement})
	}
	if len(requests) == 0 {
		return nil, errors.New("the list of issues is empty")
	}
	return requests, nil
}

func slug(statement string) string {
	first, _, _ := strings.Cut(statement, "\n")
	words := strings.FieldsFunc(strings.ToLower(norm.NFC.String(first)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return "task"
	}
	return strings.TrimRight(fmt.Sprintf("%.40s", strings.Join(words[:min(len(words), 7)], "-")), "-")
}
