package autofix

import (
	"strings"
	"testing"

	"agentschool/model"
)

func TestMends(t *testing.T) {
	const same = ""
	start := model.Workspace{Files: model.TextFiles(map[string]string{"other.go": "package p\n\nvar log logger\n"})}
	for _, c := range []struct{ name, tool, text, want string }{
		{"unused import", "go-imports", "package p\n\nimport \"fmt\"\n\nfunc F() {}\n", "package p\n\nfunc F() {}\n"},
		{"missing import", "go-imports", "package p\n\nimport \"fmt\"\n\nvar x = strings.ToUpper(\"fmt.X\")\n",
			"package p\n\nimport \"strings\"\n\nvar x = strings.ToUpper(\"fmt.X\")\n"},
		{"line ends are kept", "go-imports", "package p\r\n\r\nimport \"os\"\r\n\r\nvar x int\r\n", "package p\r\n\r\nvar x int\r\n"},
		{"made-up import", "go-imports", "package p\n\nimport \"math/tools\"\n\nvar x int\n", "package p\n\nvar x int\n"},
		{"names that are variables", "go-imports", "package p\n\nfunc F(path T) { log.Print(path.Base) }\n", same},
		{"imports for effect", "go-imports", "package p\n\nimport (\n\t_ \"embed\"\n\t. \"math\"\n)\n", same},
		{"package named unlike its path", "go-imports", "package p\n\nimport \"example.com/go-udiff\"\n\nvar x = udiff.X\n", same},
		{"rand for a secret", "go-imports", "package p\n\nfunc F(b []byte) { rand.Read(b) }\n", same},
		{"does not parse", "go-imports", "package p\n\nimport \"fmt\"\n\nfunc F( {\n", same},

		{"java classes", "java-imports", "package p;\nimport a.Map;\nclass A { List<Map> x = new ArrayList<>(); }\n",
			"package p;\nimport java.util.ArrayList;\nimport java.util.List;\nimport a.Map;\nclass A { List<Map> x = new ArrayList<>(); }\n"},
		{"java wildcard", "java-imports", "import java.awt.*;\nclass A { List x; }\n", same},
		{"node module", "node-imports", "'use strict';\nconst f = (os) => path.join(os.name);\n",
			"'use strict';\nconst path = require(\"node:path\");\nconst f = (os) => path.join(os.name);\n"},
		{"node module in ESM", "node-imports", "export const f = () => fs.statSync('.');\n", "import * as fs from \"node:fs\";\nexport const f = () => fs.statSync('.');\n"},

		{"unused variables", "go-unused-variables",
			"package p\n\nfunc F(s []int) (n int) {\n\ta := g()\n\ta = 2\n\tn, b := h()\n\tfor i, v := range s {\n\t\tn += v\n\t}\n\tfor i, v := range s {\n\t}\n\treturn\n}\n",
			"package p\n\nfunc F(s []int) (n int) {\n\t_ = g()\n\t_ = 2\n\tn, _ = h()\n\tfor _, v := range s {\n\t\tn += v\n\t}\n\tfor range s {\n\t}\n\treturn\n}\n"},
		{"type switch", "go-unused-variables", "package p\n\nfunc F(x any) {\n\tswitch v := x.(type) {\n\t}\n}\n", "package p\n\nfunc F(x any) {\n\tswitch x.(type) {\n\t}\n}\n"},
		{"errors, results, globals and captures stay", "go-unused-variables",
			"package p\n\nvar g int\n\nfunc F() (n int) {\n\terr := h()\n\tg, n = 1, 2\n\tc := 0\n\tgo func() { c++ }()\n\treturn\n}\n", same},

		{"modules and names", "python-imports", "def f(xs: List[int], d: Dict[str, Any]):\n    if sqrt(2):\n        return math.pi, Counter(xs)\n",
			"from collections import Counter\nfrom math import sqrt\nfrom typing import Any\nfrom typing import Dict\nfrom typing import List\nimport math\n" +
				"def f(xs: List[int], d: Dict[str, Any]):\n    if sqrt(2):\n        return math.pi, Counter(xs)\n"},
		{"after the opening", "python-imports", "#!/bin/python\n\"\"\"Doc.\n\nMore.\"\"\"\nfrom __future__ import annotations\nx = re.I\n",
			"#!/bin/python\n\"\"\"Doc.\n\nMore.\"\"\"\nfrom __future__ import annotations\nimport re\nx = re.I\n"},
		{"the class datetime", "python-imports", "x = datetime.now()\n", "from datetime import datetime\nx = datetime.now()\n"},
		{"names in imports, and what a star may bring", "python-imports", "from collections.abc import Sized\nfrom a import *\nx = chain()\n", same},
		{"bound names", "python-imports", "import os, math\nfrom a import (\n  Path)\ndef gcd(string, *array):\n    product, pi = 1, 3\n" +
			"    for time in array.x: time.y(Path, exp=gcd)\n    return string.upper(), product, pi, math.e, self.re.x, 'json.x' # sys.x\n", same},
	} {
		t.Run(c.name, func(t *testing.T) {
			language, _, _ := strings.Cut(c.tool, "-")
			file := map[string]string{"go": "f.go", "python": "f.py", "java": "A.java", "node": "f.js"}[language]
			work := model.TextFiles(map[string]string{file: c.text, "notes.txt": c.text})
			fixed, changed := Apply(c.tool, start, work)
			if got := string(fixed[file].Data); changed != (c.want != same) || changed && got != c.want {
				t.Fatalf("changed is %v, and the file is\n%s", changed, got)
			}
			if string(work[file].Data) != c.text || string(fixed["notes.txt"].Data) != c.text {
				t.Error("the work as given, or a file of another kind, was changed")
			}
			if _, again := Apply(c.tool, start, fixed); again {
				t.Error("mending twice differs from mending once")
			}
		})
	}
}
