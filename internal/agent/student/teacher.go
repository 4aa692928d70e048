package student

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"agentschool/assets"
	"agentschool/internal/agent/llm"
	"agentschool/internal/code/source"
	"agentschool/model"
	"agentschool/scoring"
)

// WriteTest has the model write one new test file from the task statement.
func (c Chat) WriteTest(ctx context.Context, e model.Envelope, ws model.Workspace, onText func(string)) (model.Work, model.Usage, error) {
	data := struct {
		Statement, Feedback, Path, Example string
		Sources                            []promptFile
	}{Statement: e.Task.Statement, Feedback: e.Feedback}
	for _, x := range e.Brief.Excerpts {
		if !x.Test {
			data.Sources = append(data.Sources, promptFile{x.Path, codeBlock(x.Path, x.Text)})
		}
	}
	if len(data.Sources) == 0 {
		return model.Work{Refusal: "there is no source file to test"}, model.Usage{}, nil
	}
	subject := data.Sources[0].Path
	neighbour := nearestTest(ws, subject)
	data.Path = testPath(ws, subject, neighbour)
	if file, err := ws.Read(neighbour); err == nil {
		lines := strings.SplitN(string(file.Data), "\n", 13)
		data.Example = codeBlock(neighbour, strings.Join(lines[:min(len(lines), 12)], "\n"))
	}
	prompt, err := assets.Prompt("test", data)
	if err != nil {
		return model.Work{}, model.Usage{}, err
	}
	talk := c.Tools.Assist(ctx, c.Model, e.Task, ws, nil, e.Limits)
	reply, err := talk.Chat(ctx, llm.Request{System: c.Role, Messages: []llm.Message{{Role: "user", Text: prompt}}}, onText)
	if err != nil {
		return model.Work{}, reply.Usage, err
	}
	text, err := testText(reply, ws, subject, data.Path)
	w := model.Work{Prompt: prompt, Turns: talk.Turns, Reply: reply.Text, Truncated: reply.Truncated}
	return build(w, ws, nil, model.TextFiles(map[string]string{data.Path: text}), err), reply.Usage, nil
}

// nearestTest returns the test file that most likely tests the source file named subject, or "".
func nearestTest(ws model.Workspace, subject string) string {
	best, most := "", -1
	for _, file := range ws.Paths() {
		if path.Ext(file) != path.Ext(subject) || !scoring.IsTest(file) || !namedAsTest.MatchString(file) {
			continue
		}
		score := 0
		if path.Dir(file) == path.Dir(subject) {
			score += 2
		}
		if strings.Contains(path.Base(file), stem(subject)) {
			score++
		}
		if score > most {
			best, most = file, score
		}
	}
	return best
}

var namedAsTest = regexp.MustCompile(`(^|/)test_[^/]*$|[._](test|spec)\.\w+$|\.rs$|Tests?\.java$`)

func stem(file string) string {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if name == "__init__" {
		return path.Base(path.Dir(file))
	}
	return name
}

func testPath(ws model.Workspace, subject, neighbour string) string {
	dir, ext := path.Dir(subject), path.Ext(subject)
	switch {
	case ext == ".java":
		dir = source.JavaTestFolder(subject)
	case neighbour != "" && ext != ".go":
		dir = path.Dir(neighbour)
	case ext == ".rs":
		dir = path.Join(ws.Dir, "tests")
	}
	pattern, ok := map[string]string{".go": "%s_test", ".py": "test_%s", ".rs": "%s", ".java": "%sTest"}[ext]
	if !ok {
		if pattern = "%s.test"; strings.Contains(neighbour, ".spec.") {
			pattern = "%s.spec"
		}
	}
	taken := ws.Paths()
	for n := 1; ; n++ {
		name := stem(subject) + "_regression"
		if n > 1 {
			name += fmt.Sprint(n)
		}
		if file := path.Join(dir, fmt.Sprintf(pattern, name)+ext); !slices.Contains(taken, file) {
			return file
		}
	}
}

var (
	inFence       = regexp.MustCompile("(?ms)^[ \\t]*```[^\\n`]*\\n(.*?)^[ \\t]*```")
	testFunction  = regexp.MustCompile(`func Test|def test|@Test|#\[test\]|\b(test|it)\(`)
	packageClause = regexp.MustCompile(`(?m)^package (\w+)`)
)

// testText returns the first code block of a reply that contains a test. A Go test is put in subject's package.
func testText(reply llm.Reply, ws model.Workspace, subject, file string) (string, error) {
	if reply.Truncated {
		return "", errTruncated
	}
	text := reply.Text + "\n"
	for _, block := range slices.Backward(inFence.FindAllStringSubmatch(reply.Text, -1)) {
		if testFunction.MatchString(block[1]) {
			text = block[1]
		}
	}
	if !testFunction.MatchString(text) {
		return "", errors.New("the reply holds no test function")
	}
	if code, err := ws.Read(subject); err == nil && path.Ext(subject) == ".java" {
		text = source.FitJavaTest(file, text, string(code.Data))
	} else if err == nil && path.Ext(subject) == ".go" {
		if want := packageClause.FindString(string(code.Data)); packageClause.FindString(text) != want+"_test" {
			text = want + "\n\n" + strings.TrimLeft(packageClause.ReplaceAllString(text, ""), "\n")
		}
	}
	return text, nil
}
