package autofix

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"agentschool/internal/code/source"
	"agentschool/model"
)

// nodeModules leaves out crypto, which is also a global.
var nodeModules = strings.Fields("assert fs os path querystring readline util zlib")

var (
	esModule    = regexp.MustCompile(`(?m)^\s*(?:import|export)\s`)
	nodeOpening = regexp.MustCompile(`\A(?:#!.*\n)?(?:\s*['"]use strict['"];?\n)?`)
)

// addNodeImports imports a module only if every mention of its name is followed by a dot, so that nothing else binds it.
func addNodeImports(_ model.Workspace, name, text string) string {
	code, lines := source.Code(name, text), ""
	form := "const %[1]s = require(\"node:%[1]s\");\n"
	if path.Ext(name) == ".mjs" || esModule.MatchString(code) {
		form = "import * as %[1]s from \"node:%[1]s\";\n"
	}
	for _, module := range nodeModules {
		mentions := regexp.MustCompile(`(?:^|[^.\w$])`+module+`\b(\.?)`).FindAllStringSubmatch(code, -1)
		missing := len(mentions) > 0
		for _, m := range mentions {
			missing = missing && m[1] == "."
		}
		if missing {
			lines += fmt.Sprintf(form, module)
		}
	}
	at := len(nodeOpening.FindString(text))
	return text[:at] + lines + text[at:]
}
