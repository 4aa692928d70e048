package mutate

import (
	"path"
	"strings"
)

// dialect is how a language writes the pieces that repairs add. In each pattern, $ stands for a value.
type dialect struct {
	and, or, not, nothing string
	// guard is a statement that runs its second part if its first holds. A new line in it is indented.
	guard string
	// length is a list's, lookup reads a key that may be missing, and argument passes a value by its name.
	length, lookup, argument string
	// empty and present test a value. truthy replaces a bare value that is used as a condition.
	empty, present, truthy []string
	wraps                  []string
	// exits leave a function or a loop early.
	exits []string
	// alike holds groups of operators and library names that are easily mixed up.
	alike []string
}

var commonlyAlike = []string{
	"< <= > >= == !=", "+ - * / %", "& | ^", "<< >>", "+= -= *= =", "|= &= ^=", "min max", "break continue return",
}

var (
	python = dialect{
		and: "and", or: "or", not: "not $", nothing: "pass", guard: "if %s:\n\t%s",
		length: "len($)", lookup: ".get($)", argument: "$=$",
		empty: []string{"$ is None", "not $"}, present: []string{"$ is not None", "$"}, truthy: []string{"$ is not None", "$ is None"},
		wraps: []string{"abs($)", "list($)", "str($)", "int($)", "len($)", "($,)", "[$]", "$.lower()", "$.upper()", "$.strip()", "$.copy()",
			"re.escape($)", "($ or 0)", "($ or '')", "max($, 0)", "-$"},
		exits: []string{"return", "continue", "return False"},
		alike: []string{"/ //", "is == in", "any all", "startswith endswith", "strip lstrip rstrip", "split rsplit", "find rfind", "index rindex",
			"partition rpartition", "lower upper", "floor ceil round int", "append extend", "match search fullmatch", "keys values items",
			"list tuple set sorted reversed", "int float", "dict Mapping", "ljust rjust", "pop popleft", "add update", "ValueError TypeError KeyError"},
	}
	golang = dialect{
		and: "&&", or: "||", not: "!($)", guard: "if %s {\n\t%s\n}", length: "len($)",
		empty: []string{"$ == nil", "len($) == 0", "$ < 0"}, present: []string{"$ != nil", "len($) > 0", "$ >= 0"},
		wraps: []string{"strings.ToLower($)", "strings.TrimSpace($)", "len($)", "-$"},
		exits: []string{"return", "continue"},
		alike: []string{"= :=", "HasPrefix HasSuffix Contains EqualFold", "Index LastIndex", "IndexByte LastIndexByte", "ToLower ToUpper",
			"Trim TrimLeft TrimRight TrimPrefix TrimSuffix", "Floor Ceil Round Trunc", "Min Max", "len cap", "Before After Equal",
			"ParseInt ParseUint", "Split SplitAfter", "Lock RLock", "Unlock RUnlock", "int int64 uint64", "Sprint Sprintln"},
	}
	braces = dialect{
		and: "&&", or: "||", not: "!($)", guard: "if (%s) {\n\t%s;\n}", length: "$.length", argument: "$",
		empty: []string{"$ == null", "!$"}, present: []string{"$ != null", "$"}, truthy: []string{"$ != null"},
		wraps: []string{"Math.abs($)", "String($)", "$.toLowerCase()", "$.trim()", "-$"},
		exits: []string{"return", "continue"},
		alike: []string{"=== == !==", "|| ??", "startsWith endsWith includes", "indexOf lastIndexOf", "floor ceil round", "some every", "push unshift", "pop shift"},
	}
)

func dialectOf(file string) dialect {
	switch path.Ext(file) {
	case ".py":
		return python
	case ".go":
		return golang
	}
	return braces
}

func fill(pattern, value string) string { return strings.ReplaceAll(pattern, "$", value) }
