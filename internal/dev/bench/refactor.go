package main

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"agentschool/internal/code/source"
	"agentschool/model"
	"agentschool/scoring"
)

var (
	condition = map[bool]*regexp.Regexp{
		true:  regexp.MustCompile(`^(\s*(?:el)?if )([^:]+)(:\s*)$`),
		false: regexp.MustCompile(`^(\s*(?:\} else )?if )([^;{]+?)( \{\s*)$`),
	}
	returned = regexp.MustCompile(`^(\s+)return (.*[\w)\]"];?)\s*$`)
	local    = regexp.MustCompile(`(?m)^\s+(?:const |let |var )?([a-z]\w*) :?= `)
)

// refactor rewrites the functions that hold some lines, or else all of them, in ways that keep their behaviour: it renames
// local variables, negates conditions twice, and names results before returning them.
func refactor(file, text string, lines []int) string {
	functions := slices.DeleteFunc(source.Parse(file, text).Symbols, func(s source.Symbol) bool { return s.Kind != source.Function && s.To-s.From < 3 })
	chosen := slices.DeleteFunc(slices.Clone(functions), func(s source.Symbol) bool {
		return !slices.ContainsFunc(lines, func(line int) bool { return s.From <= line && line <= s.To })
	})
	// A JavaScript project's tests often run its formatter, which only new names of the same length are sure to satisfy.
	formatted := scoring.Language([]string{file}) == model.JavaScript
	for turn, some := range [][]source.Symbol{chosen, functions, {{Span: model.Span{From: 1, To: 1 + strings.Count(text, "\n")}}}} {
		all := strings.Split(text, "\n")
		for _, s := range slices.Backward(some) {
			body := strings.Join(all[s.From-1:s.To], "\n")
			if s.Kind == source.Function {
				body = renameLocals(file, body, strings.Join(slices.Concat(all[:s.From-1], all[s.To:]), "\n"))
			}
			if !formatted || turn == 2 {
				body = restate(file, body)
			}
			all = slices.Replace(all, s.From-1, s.To, body)
		}
		if changed := strings.Join(all, "\n"); changed != text {
			return changed
		}
	}
	return text
}

// renameLocals leaves alone any name that may also be a parameter, a key, a keyword argument, a global or an outer variable.
func renameLocals(file, body, rest string) string {
	for _, m := range local.FindAllStringSubmatch(source.Code(file, body), -1) {
		code := source.Code(file, body)
		word := regexp.MustCompile(`(^|[^\w.$]|\.\.\.)(` + m[1] + `)\b`)
		risky := regexp.MustCompile(`\b` + m[1] + `(?:=|:|\s*\})|[{,]\s*` + m[1] + `,\s*\w+\s*[:}]|\{\s*` + m[1] + `,|(?m:^\s+` + m[1] + `,$)|(?:global|nonlocal) |locals\(\)|` +
			m[1] + ` := .*\b` + m[1] + `\b`)
		first, renamed := word.FindStringIndex(code), "q"+m[1][1:]
		if first == nil || regexp.MustCompile(`\b`+renamed+`\b`).MatchString(body+rest) || first[1] < strings.Index(code, m[0]) || risky.MatchString(code) || regexp.MustCompile(`(?m)^(?:\w+ )?\s?`+m[1]+`\b`).MatchString(rest) {
			continue
		}
		for _, at := range slices.Backward(word.FindAllStringSubmatchIndex(code, -1)) {
			body = body[:at[4]] + renamed + body[at[5]:]
		}
	}
	return body
}

func restate(file, body string) string {
	python := path.Ext(file) == ".py"
	lines, code := strings.Split(body, "\n"), strings.Split(source.Code(file, body), "\n")
	for i, line := range lines {
		if strings.TrimRight(code[i], " ") != code[i] || source.Opened(code[i]) != count(strings.HasSuffix(line, "{"))-count(strings.Contains(code[i], "} else")) {
			continue // it has a comment, or goes on in the next line
		}
		if at := condition[python].FindStringSubmatchIndex(code[i]); at != nil {
			negation := map[bool]string{true: "not (not (%))", false: "(!(!(%)))"}[python]
			lines[i] = line[:at[3]] + strings.Replace(negation, "%", line[at[4]:at[5]], 1) + line[at[6]:]
		} else if m := returned.FindStringSubmatch(line); m != nil && returned.MatchString(code[i]) && python {
			lines[i] = m[1] + "outcome = " + m[2] + "\n" + m[1] + "return outcome"
		} else if m != nil && returned.MatchString(code[i]) && strings.HasSuffix(line, ";") {
			lines[i] = m[1] + "{ const outcome = " + m[2] + " return outcome; }"
		}
	}
	return strings.Join(lines, "\n")
}
