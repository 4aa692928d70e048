package autofix

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"agentschool/internal/code/source"
	"agentschool/model"
)

var javaPackages = map[string]string{
	"java.math": "BigDecimal BigInteger RoundingMode",
	"java.util": "ArrayDeque ArrayList Arrays BitSet Collection Collections Comparator Deque HashMap HashSet Iterator LinkedHashMap " +
		"LinkedHashSet LinkedList List Locale Map NoSuchElementException Objects Optional PriorityQueue Queue Random Set Stack StringJoiner TreeMap TreeSet",
	"java.util.function": "BiFunction Consumer Function Predicate Supplier",
	"java.util.regex":    "Matcher Pattern",
	"java.util.stream":   "Collectors IntStream Stream",
}

var (
	javaType     = regexp.MustCompile(`\.?\b[A-Z]\w*`)
	javaBinding  = regexp.MustCompile(`\b(?:class|interface|enum|record)\s+(\w+)|\bimport\s+[\w. ]+\.(\w+)\s*;`)
	javaWildcard = regexp.MustCompile(`\bimport\s+([\w.]+)\.\*`)
	javaPackage  = regexp.MustCompile(`(?m)^\s*package\s+[\w.]+\s*;.*\n`)
)

func addJavaImports(ws model.Workspace, name, text string) string {
	code, bound, whole := source.Code(name, text), map[string]bool{}, map[string]bool{}
	for _, m := range javaBinding.FindAllStringSubmatch(code, -1) {
		bound[m[1]+m[2]] = true
	}
	for _, other := range ws.Paths() {
		if class, ok := strings.CutSuffix(path.Base(other), ".java"); ok {
			bound[class] = true
		}
	}
	for _, m := range javaWildcard.FindAllStringSubmatch(code, -1) {
		if whole[m[1]] = true; javaPackages[m[1]] == "" && m[1] != "java.io" {
			return text // that package may hold any of the names
		}
	}
	var lines []string
	for _, class := range javaType.FindAllString(code, -1) {
		for pkg, classes := range javaPackages {
			if !bound[class] && !whole[pkg] && slices.Contains(strings.Fields(classes), class) {
				lines, bound[class] = append(lines, "import "+pkg+"."+class+";\n"), true
			}
		}
	}
	slices.Sort(lines)
	at := 0
	if found := javaPackage.FindStringIndex(code); found != nil {
		at = found[1]
	}
	return text[:at] + strings.Join(lines, "") + text[at:]
}
