package tools

import (
	"cmp"
	"encoding/json"
	"strings"

	"agentschool/internal/text/lazy"
	"agentschool/model"
)

// callsInText finds the calls that a reply holds as text: in our plain form, or in the JSON or XML that the model
// was trained on and its server did not parse. A reply that also holds code is an answer, and has none.
func callsInText(reply string) []model.ToolCall {
	for _, cut := range []func(string) ([]model.ToolCall, string){cutXML, cutJSON, cutLines} {
		if calls, rest := cut(reply); calls != nil && !holdsAnswer(rest) {
			return calls
		}
	}
	return nil
}

var (
	emptyFence = lazy.Regexp("```\\w*[\\s\\[\\],]*```")
	answerMark = lazy.Regexp("(?m)```|^\\s*<{5,}|^@@ |^\\s*\\{|^(func|def|class|function|package|import) \\S")
)

func holdsAnswer(text string) bool {
	return answerMark().MatchString(emptyFence().ReplaceAllString(text, ""))
}

var callLine = lazy.Regexp("(?m)^[ \t>*`-]*((?i:read)|SEARCH|LIST|RUN|TEST)[*`]*:[*]*(.*)$")

func cutLines(reply string) (calls []model.ToolCall, rest string) {
	for _, m := range callLine().FindAllStringSubmatch(reply, maxCallsInStep) {
		t, _ := named(m[1])
		values := []string{m[2]}
		if t.name == "read" {
			values = strings.Split(m[2], ",")
		}
		for _, value := range values {
			if value = strings.Trim(value, " \t\r`"); t.name != "run" {
				value = strings.Trim(value, `"'`)
			}
			switch {
			case t.parameters == nil:
				calls = append(calls, model.ToolCall{Name: t.name, Arguments: "{}"})
			case value != t.line: // or else it only repeats the offer
				calls = append(calls, textCall(t.name, map[string]string{t.parameters[0].name: value}))
			}
		}
	}
	// Calls come first, or after a few words. A long answer may have such a line by chance.
	const mostLinesBefore = 4
	if at := callLine().FindStringIndex(reply); at == nil || strings.Count(strings.TrimSpace(reply[:at[0]]), "\n") >= mostLinesBefore {
		return nil, reply
	}
	return calls, callLine().ReplaceAllString(reply, "")
}

func textCall(name string, args map[string]string) model.ToolCall {
	data, _ := json.Marshal(args) // strings always encode
	return model.ToolCall{Name: name, Arguments: string(data)}
}

var (
	xmlCall      = lazy.Regexp(`(?s)(?m:^)\s*(?:<tool_call>\s*)?<(?:function=|invoke name=")([\w.]+)"?>(.*?)</(?:function|invoke)>`)
	xmlParameter = lazy.Regexp(`(?s)<parameter(?:=| name=")(\w+)"?>\n?(.*?)\n?</parameter>`)
)

func cutXML(reply string) (calls []model.ToolCall, rest string) {
	for _, m := range xmlCall().FindAllStringSubmatch(reply, maxCallsInStep) {
		args := map[string]string{}
		for _, p := range xmlParameter().FindAllStringSubmatch(m[2], -1) {
			args[p[1]] = p[2]
		}
		if t, ok := named(m[1]); ok && json.Valid([]byte(m[2])) { // Llama's form
			calls = append(calls, model.ToolCall{Name: t.name, Arguments: m[2]})
		} else if ok {
			calls = append(calls, textCall(t.name, args))
		}
	}
	return calls, xmlCall().ReplaceAllString(reply, "")
}

var (
	// objectStart matches up to an object that begins a line, or follows a marker or the object before it.
	objectStart = lazy.Regexp(`(?m)(?:^|<\|?(?:tool_calls?|python_tag|tools)\|?>|\[TOOL_CALLS\])[\s\[,]*\{`)
	jsonFile    = lazy.Regexp("(?m)\\.jsonl?\\W*\n\\s*```")
)

type jsonCall struct {
	Name, Tool                         string
	Function                           *jsonCall
	Arguments, Parameters, Args, Input json.RawMessage
}

func cutJSON(reply string) (calls []model.ToolCall, rest string) {
	if jsonFile().MatchString(reply) { // the JSON is a file's content
		return nil, reply
	}
	for range maxCallsInStep {
		at := objectStart().FindStringIndex(reply)
		if at == nil {
			break
		}
		var c jsonCall
		decoder := json.NewDecoder(strings.NewReader(reply[at[1]-1:]))
		if decoder.Decode(&c) != nil {
			break
		}
		c = *cmp.Or(c.Function, &c)
		args := cmp.Or(string(c.Arguments), string(c.Parameters), string(c.Args), string(c.Input))
		_ = json.Unmarshal([]byte(args), &args) // some write the object as a string
		t, ok := named(cmp.Or(c.Name, c.Tool))
		if !ok || args == "" && t.parameters != nil {
			break
		}
		calls = append(calls, model.ToolCall{Name: t.name, Arguments: cmp.Or(args, "{}")})
		rest, reply = rest+reply[:at[0]], reply[at[1]-1+int(decoder.InputOffset()):]
	}
	return calls, rest + reply
}
