package llm

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
)

// limitKeyword matches a keyword that Anthropic refuses, with its number and one adjoining comma.
var limitKeyword = regexp.MustCompile(`,` + limits + `|` + limits + `,?`)

const limits = `"(?:(?:max|min)(?:Items|Length|imum|Properties)|exclusiveM(?:ax|in)imum|multipleOf)":[-+.eE\d]+`

// schemaFor returns a schema in a form that the provider accepts. It edits the text, because decoding would lose
// the order of the properties, which is the order in which the model writes them.
func schemaFor(e Endpoint, schema json.RawMessage) json.RawMessage {
	var compact bytes.Buffer
	if !isClaude(e) || json.Compact(&compact, schema) != nil {
		return schema
	}
	return bytes.ReplaceAll(limitKeyword.ReplaceAll(compact.Bytes(), nil), []byte("{,"), []byte("{"))
}

func isClaude(e Endpoint) bool {
	return e.Provider == "anthropic" || e.Provider == "openrouter" && strings.HasPrefix(e.Model, "anthropic/")
}
