package sleep

import (
	"agentschool/internal/text/lazy"
	"agentschool/model"
)

// kind is a type of mistake that a compiler, a test or the edit parser reports directly.
type kind struct {
	name, language string
	// says matches one error message. Its capture group, if any, is a name for the rule to mention, such as a package.
	says lazy.Pattern
	// words is the rule's text, with a {%s} for the names that says captured. What is in the braces is repeated for each, as code.
	words string
}

func stated(language, name, says, words string) kind {
	return kind{name, language, lazy.Regexp(says), words}
}

const (
	ownAssert = "made-up assert fails"

	goPackages = `bufio|bytes|cmp|context|errors|fmt|io|maps|math|os|reflect|regexp|slices|sort|strconv` +
		`|strings|sync|time|unicode|utf8|big|bits|rand|heap|json|filepath`
	inGoTest = `_test\.go:\d+: .*`
	// pythonNames lists names that need an import from the standard library.
	pythonNames = `math|re|sys|os|string|collections|itertools|functools|heapq|operator|bisect|random|cmath|datetime|hashlib|json|statistics|copy|time|` +
		`List|Tuple|Dict|Set|Optional|Any|Union|Counter|defaultdict|deque|OrderedDict|reduce|sqrt|gcd|combinations|permutations|groupby|chain`
	pythonTypes = `int|float|str|list|tuple|dict|set|bool`
)

// kinds is ordered: an error message belongs to the first kind that matches. A kind with no language applies to all.
var kinds = []kind{
	stated("", "reply cut off", `^refused: .*cut off`,
		"Send the code first and close its block; leave out explanations, tests and examples."),
	stated("", "code sent back unchanged", `^refused: .*changes nothing`, "Change the code to do the task; never send a file back as it was."),
	stated("", "code left out of the reply", `^refused: .*(?:stands in for code|and the block only|only loose lines|it is unclear where)`,
		"Write each function out whole, with no comment in place of code."),
	stated("", "edit to a file that may not change", `^refused: .*may not be changed`,
		"Edit only the source files that were shown, and leave the tests alone."),
	stated("", "old lines not copied exactly", `^refused: .*(?:old lines|more lines around)`,
		"Copy the old lines of a search/replace block exactly, from one place in the file."),
	stated("", "no readable edit", `^refused: .*(?:no edit was found|which file the code is for|marker|=======|only asks to read)`,
		"Put the new code in one fenced code block, under its file's name."),
	stated("", "false claim about the code", `^signature: analysis: false (definition|signature|call|import|quotation)`,
		"State a {%s} only if it is in the code that is shown."),
	stated("", "endless or slow loop", `^signature: timeout$`, "Make sure that every pass of a loop moves it toward an end that it reaches quickly."),
	stated("", "endless recursion", `RecursionError|stack overflow|Maximum call stack`,
		"Give every recursive function a base case that all inputs reach."),
	stated("", "first or last of nothing", `^IndexError: [^|]*\| at [^|]*\w\[(?:0|-1)\](?: \||$)|index out of range \[(?:0\] with length 0|-1\])`,
		"Handle an empty sequence before taking its first or last element."),
	stated("", "index out of range", `index out of (?:range|bounds)|slice bounds out of range|IndexError`,
		"Check an index against the length before using it."),
	stated("", "division by zero", `divide by zero|ZeroDivisionError`,
		"Handle a zero divisor before dividing or taking a remainder."),

	stated(model.Go, "unused import", `("[\w./-]+") imported (?:as \w+ )?and not used`, "Leave out {import %s} unless the file uses it."),
	stated(model.Go, "wrong package name", `found packages |expected 'package'`,
		"Keep the package line of a Go file as it is."),
	stated(model.Go, "function renamed or left out", inGoTest+`undefined: `,
		"Keep the function's name exactly as it was given."),
	stated(model.Go, "signature changed", inGoTest+`(?:arguments in call|cannot use|assignment mismatch|used as value|mismatched types|multiple-value)`,
		"Keep a function's parameters and results exactly as they were given."),
	stated(model.Go, "tests in the source file", `(?:Test\w+|main) redeclared|undefined: testing$`,
		"Keep Test functions and main out of the source file."),
	stated(model.Go, "missing import", `undefined: (`+goPackages+`)$`, "Add {%s} to every file that needs it."),
	stated(model.Go, "made-up library function", `undefined: ((?:`+goPackages+`)\.\w+)`,
		"There is no {%s} in the standard library; use a function that exists."),
	stated(model.Go, "made-up package", `package ([\w./-]+) is not in std|provides package ([\w./-]+)`,
		"Use the standard library instead of {%s}, which the module does not have."),
	stated(model.Go, "made-up method", `has no field or method (\w+)`,
		"Look up a type's fields and methods before using one such as {%s}."),
	stated(model.Go, "undefined name", `undefined: `, "Declare every variable and helper function that the code uses."),
	stated(model.Go, "unused variable", `declared and not used`,
		"Remove variables that are never read, or name them _."),
	stated(model.Go, "declared twice", `no new variables|redeclared|already declared`,
		"Assign to an existing variable with =, and declare each name only once."),
	stated(model.Go, "missing return", `missing return`, "End every function that has results with a return."),
	stated(model.Go, "wrong number of values", `assignment mismatch|(?:not enough|too many) (?:return values|arguments)|multiple-value`,
		"Match the number of arguments and results to the function's signature."),
	stated(model.Go, "assignment into a string", `cannot assign to .*neither addressable`,
		"Convert a string to []rune before changing its characters."),
	stated(model.Go, "types mixed", `mismatched types|cannot use .* as |cannot convert`,
		"Convert explicitly between int, float64, byte, rune and string."),
	stated(model.Go, "ternary operator", `U\+003F '\?'`, "Use if and else; Go has no ? : operator."),
	stated(model.Go, "statement outside a function", `non-declaration statement outside|expected declaration`,
		"Put every statement inside a function."),
	stated(model.Go, "syntax error", `syntax error|not terminated|\.go:\d+: (?:expected|missing|illegal) `,
		"Write valid Go, with every brace and quote closed."),
	stated(model.Go, "nil map", `entry in nil map`, "Create a map with make before writing to it."),
	stated(model.Go, "nil pointer", `nil pointer dereference`, "Check a pointer for nil before following it."),

	stated(model.Python, "stub left in", `^NotImplementedError`,
		"Replace raise NotImplementedError with working code."),
	stated(model.Python, "function renamed or left out", `^ImportError: cannot import name`,
		"Keep the function's name exactly as it was given."),
	stated(model.Python, "missing import", `^NameError: name '(`+pythonNames+`)'`, "Add {%s} to every file that needs it."),
	stated(model.Python, "module not installed", `No module named '([\w.]+)'`, "Use the standard library instead of {%s}, which is not installed."),
	stated(model.Python, "undefined name", `^NameError`, "Define every variable and helper function that the code uses."),
	stated(model.Python, "variable not yet set", `^UnboundLocalError`, "Set a variable on every path before reading it."),
	stated(model.Python, "signature changed", `^TypeError: \w+\(\) (?:takes|missing) .*argument[^|]*\| at [^|]*test[^|]*$`,
		"Keep a function's parameters exactly as they were given."),
	stated(model.Python, "bad indentation", `^(?:IndentationError|TabError)`,
		"Give every block a body, indented by four spaces."),
	stated(model.Python, "syntax error", `^SyntaxError`, "Write valid Python, with every bracket and quote closed."),
	stated(model.Python, "reads standard input", `^EOFError|reading from stdin`,
		"Use the function's arguments instead of calling input()."),
	stated(model.Python, ownAssert, `^AssertionError[^|]*\| at [^|]*: assert .*\| at `,
		"Keep your own assert lines out of the source file."),
	stated(model.Python, "missing key", `^KeyError`, "Check that a key is in a dict before reading it, or use get()."),
	stated(model.Python, "empty sequence", `^ValueError: m(?:in|ax)\(\) .*empty`,
		"Handle an empty sequence before calling min or max."),
	stated(model.Python, "text is no number", `^ValueError: (?:invalid literal for int|could not convert string to float)`,
		"Check that text is a number before calling int or float on it."),
	stated(model.Python, "None used as a value", `^(?:TypeError|AttributeError): [^|]*'NoneType'`,
		"Handle results that may be None, as those of sort() and append() are."),
	stated(model.Python, "number used as a sequence", `^TypeError: (?:'(?:int|float|bool)' object is not (?:iterable|subscriptable)|object of type '(?:int|float)' has no len)`,
		"Check whether a value is a number or a sequence before looping over it or indexing it."),
	stated(model.Python, "method of another type", `^AttributeError: '(?:`+pythonTypes+`)' object has no attribute '(\w+)'`,
		"Check a value's type before calling a method such as {%s}."),
	stated(model.Python, "tuple or string changed in place", `^TypeError: '(?:tuple|str)' object does not support item`,
		"Copy a tuple or a string to a list before assigning into it."),
	stated(model.Python, "unhashable key", `^TypeError: .*unhashable type`,
		"Turn a list into a tuple before using it as a key or putting it in a set."),
	stated(model.Python, "types mixed", `^TypeError: (?:unsupported operand|can only concatenate|can't multiply sequence|.* not supported between|not all arguments converted|\w+ indices must be)`,
		"Check the types in the example call before adding, comparing or indexing with a value."),

	stated(model.JavaScript, "undefined name", `^ReferenceError`, "Declare or import every name that the code uses."),
	stated(model.JavaScript, "not a function", `is not a function`, "Call only functions that are defined and exported."),
	stated(model.JavaScript, "undefined value", `Cannot read propert`,
		"Handle undefined and null before reading a property."),
	stated(model.JavaScript, "assignment to a const", `Assignment to constant`,
		"Declare a variable with let if anything assigns to it."),
	stated(model.JavaScript, "module not installed", `Cannot find (?:module|package) '([\w@./-]+)'`, "Do not import {%s}; the project does not have it."),
	stated(model.JavaScript, "syntax error", `^SyntaxError`,
		"Write valid JavaScript, with every bracket and quote closed."),

	stated(model.Rust, "undefined name", `cannot find |use of undeclared|unresolved import`,
		"Bring every name into scope with use, or declare it."),
	stated(model.Rust, "types mixed", `mismatched types`, "Convert between types explicitly, with as, into or a reference."),
	stated(model.Rust, "use after move", `moved value`, "Borrow or clone a value that is used again after a move."),
	stated(model.Rust, "not mutable", `not declared as mutable|twice to immutable`, "Declare a variable mut if it changes."),
	stated(model.Rust, "unwrap of nothing", "unwrap\\(\\)` on a", "Handle None and Err instead of calling unwrap."),
	stated(model.Rust, "overflow", `with overflow`, "Rule out overflow before subtracting or multiplying integers."),

	stated(model.Java, "undefined name", `cannot find symbol`, "Import or declare every class and variable that the code uses."),
	stated(model.Java, "types mixed", `incompatible types`, "Convert between types explicitly, with a cast or a conversion method."),
	stated(model.Java, "null value", `NullPointerException`, "Handle null before using a value."),
}

// These two kinds are detected from the work and the grade together.
var (
	returnsNothing = kind{name: "returns nothing",
		words: "Return the result; printing it is not enough."}
	// missesExample is a symptom rather than a cause, so it becomes a rule only if a worked example is seen to help.
	missesExample = kind{name: "answer contradicts the example shown",
		words: "Check that the function gives the result that the task's example call shows."}
)
