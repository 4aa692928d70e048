version: "2"

linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, misspell, nilerr, revive, rowserrcheck, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
  settings:
    misspell:
      ignore-rules: [behaviour]
    depguard:
      rules:
        model-stands-alone:
          files: ["**/model/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        # Imports point down: a group may be imported only by itself, by the groups above it, and by tests.
        # The order, lowest first, is model, text, host, code, store, scoring, config, report, task, agent,
        # loop, learn, app, tui, cli, dev. Each rule lists the groups below the one that it names.
        below-host:
          files: ["**/internal/text/**", "!$test"]
          deny: [{pkg: agentschool/internal/host, desc: imports point down}]
        below-code:
          files: ["**/internal/{text,host}/**", "!$test"]
          deny: [{pkg: agentschool/internal/code, desc: imports point down}]
        below-store:
          files: ["**/internal/{text,host,code}/**", "!$test"]
          deny: [{pkg: agentschool/store, desc: imports point down}]
        below-scoring:
          files: ["**/internal/{text,host,code}/**", "**/store/**", "!$test"]
          deny: [{pkg: agentschool/scoring, desc: imports point down}]
        below-config:
          files: ["**/internal/{text,host,code}/**", "**/{store,scoring}/**", "!$test"]
          deny: [{pkg: agentschool/internal/config, desc: imports point down}]
        below-report:
          files: ["**/internal/{text,host,code,config}/**", "**/{store,scoring}/**", "!$test"]
          deny: [{pkg: agentschool/internal/report, desc: imports point down}]
        below-task:
          files: ["**/internal/{text,host,code,config,report}/**", "**/{store,scoring}/**", "!$test"]
          deny: [{pkg: agentschool/internal/task, desc: imports point down}]
        below-agent:
          files: ["**/internal/{text,host,code,config,report,task}/**", "**/{store,scoring}/**", "!$test"]
          deny: [{pkg: agentschool/internal/agent, desc: imports point down}]
        below-loop:
          files: ["**/internal/{text,host,code,config,report,task,agent}/**", "**/{store,scoring}/**", "!$test"]
          deny: [{pkg: agentschool/internal/loop, desc: imports point down}]
        below-learn:
          files: ["**/internal/{text,host,code,config,report,task,agent,loop}/**", "**/{store,scoring}/**", "!$test"]
          deny: [{pkg: agentschool/internal/learn, desc: imports point down}]
        below-app:
          files: ["**/internal/{text,host,code,config,report,task,agent,loop,learn}/**", "**/{store,scoring}/**", "!$test"]
          deny: [{pkg: agentschool/internal/app, desc: imports point down}]
        below-tui:
          files: ["**/internal/{text,host,code,config,report,task,agent,loop,learn,app}/**", "**/{store,scoring}/**", "!$test"]
          deny: [{pkg: agentschool/tui, desc: imports point down}]
        below-cli:
          files: ["**/internal/{text,host,code,config,report,task,agent,loop,learn,app}/**", "**/{store,scoring,tui}/**", "!$test"]
          deny: [{pkg: agentschool/internal/cli, desc: imports point down}]
        below-dev:
          files: ["**/internal/{text,host,code,config,report,task,agent,loop,learn,app,cli}/**", "**/{store,scoring,tui}/**", "!$test", "!**/sandboxtest/**"]
          deny: [{pkg: agentschool/internal/dev, desc: imports point down}]
        sql-in-store:
          files: ["!**/store/**"]
          deny:
            - {pkg: database/sql, desc: only store holds SQL}
            - {pkg: modernc.org/sqlite, desc: only store holds SQL}
        terminal-in-tui:
          files: ["!**/tui/**"]
          deny:
            - {pkg: charm.land/bubbletea, desc: only tui imports Bubble Tea}
        models-in-llm:
          files: ["!**/internal/agent/llm/**", "!**/agenttest/**", "!$test"]
          deny:
            - {pkg: net/http, desc: only llm speaks to models}
            - {pkg: github.com/ollama, desc: only llm speaks to models}
            - {pkg: github.com/sashabaranov, desc: only llm speaks to models}
        temporal-in-cluster:
          files: ["!**/internal/loop/cluster/*.go", "!**/cmd/school-cluster/*_test.go"]
          deny:
            - {pkg: go.temporal.io, desc: only cluster imports Temporal}
            - {pkg: google.golang.org/grpc, desc: only cluster imports Temporal}
        cluster-in-its-program:
          files: ["!**/cmd/school-cluster/*.go"]
          deny:
            - {pkg: agentschool/internal/loop/cluster$, desc: only school-cluster links Temporal}
        code-runs-in-sandbox:
          files: ["**/internal/agent/student/**", "**/internal/agent/critic/**", "**/internal/loop/executor/**", "**/scoring/**", "!$test"]
          deny:
            - {pkg: os/exec, desc: only sandbox runs a student's or a critic's code}
        no-test-code-in-product:
          files: ["!$test", "!**/*test/**", "!**/testenv/**"]
          deny:
            - {pkg: testing, desc: tests only}
            - {pkg: agentschool/internal/dev/testenv, desc: tests only}
        executing-knows-no-store:
          files: ["**/internal/loop/executor/**", "**/internal/loop/cluster/*.go", "**/internal/agent/student/**", "**/internal/agent/critic/**", "**/scoring/**"]
          deny:
            - {pkg: agentschool/store, desc: this code also runs on cluster workers that have no database}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
