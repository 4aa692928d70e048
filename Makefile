.PHONY: build test test-live fuzz vuln bench demo scenes picture lint

build:
	go build -o school ./cmd/school

test:
	go test ./...

# make test-live MODEL=ollama/qwen2.5-coder:3b, or MODEL=openai/NAME with OPENAI_BASE_URL set.
test-live:
	@test -n "$(MODEL)" || { echo 'Name a model, as in: make test-live MODEL=ollama/qwen2.5-coder:3b' >&2; exit 2; }
	SCHOOL_LIVE_MODEL='$(MODEL)' go test ./internal/cli -run '^TestLive$$' -count=1 -timeout=2h -v

# Runs each fuzz target in turn. What one finds is written to testdata/fuzz, where `make test` runs it from then on.
FUZZTIME ?= 20s
fuzz:
	@git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file _ target; do \
		echo "$$file: $$target"; \
		go test "./$${file%/*}" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x -parallel 1 || exit; \
	done

# Needs to reach the Go vulnerability database.
vuln:
	go run golang.org/x/vuln/cmd/govulncheck@latest ./...

# SCHOOL_DATA names the folder of public data sets; see docs/benchmarks.md.
bench:
	go run ./internal/dev/bench $(ONLY)

# Records `school demo` anew, on the models in SCHOOL_LAB/config.yaml; see docs/benchmarks.md.
demo:
	go run ./internal/dev/bench demo

# Adds a task and a review on a real repository to that recording; see CONTRIBUTING.md.
scenes:
	go run ./internal/dev/bench scenes

# Films the README's animation from that recording.
picture:
	go run ./internal/dev/bench picture

lint:
	go build ./...
	go vet ./...
	GOOS=darwin go vet ./internal/host/sandbox/... ./store/...
	golangci-lint run ./...
	go mod tidy -diff
	actionlint
	shellcheck .github/actions/*/*.sh internal/dev/bench/testdata/*.sh
