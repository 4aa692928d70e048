package llm

import "testing"

func TestLeadingReasoningIsRemoved(t *testing.T) {
	for text, answer := range map[string]string{
		"\n<think>hm</think>\n\n    return 1": "    return 1",
		"<thinking>hm</thinking>a":            "a",
		"<|channel|>analysis<|message|>draft<|end|><|start|>assistant<|channel|>final<|message|>a<|return|>":                                                "a",
		"<|channel|>analysis<|message|>never ended":                                                                                                         "",
		`<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>commentary to=functions.read <|constrain|>json<|message|>{"path":"a"}<|call|>`: `{"name": "read", "arguments": {"path":"a"}}`,
		"[THINK]hm[/THINK]a":                            "a",
		"<think>never closed\n```go\ndraft\n```":        "",
		"hm\n```go\ndraft\n```\n</think>\na":            "a",
		"That will do.</think>a":                        "a",
		"<think>hm</think>```\n<think>x</think>\n```\n": "```\n<think>x</think>\n```\n",
	} {
		want(t, text, WithoutReasoning(text), answer)
	}
}

func TestTagsInFilesStay(t *testing.T) {
	for _, text := range []string{
		"```xml\n<think>x</think>\n```",
		"a.txt\n```\n</think>\n```",
		"````md\n```\n</think>\n```\n````",
		"~~~\n</think>\n~~~",
		"a.txt\n<<<<<<< SEARCH\n</think>\n=======\n>>>>>>> REPLACE",
		"@@ -1 +1 @@\n-a\n+</think>",
		`{"quote": "cut at </think> here"}`,
		"END = '</think>'",
		"It splits at `</think>`.",
	} {
		want(t, text, WithoutReasoning(text), text)
	}
}
