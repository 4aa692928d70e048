#!/usr/bin/env bash
# Builds school from the source that came with this action. Go fetches the version of itself that go.mod asks for.
set -euo pipefail
command -v school >/dev/null && exit
GOTOOLCHAIN=auto go -C "$GITHUB_ACTION_PATH/../../.." build -buildvcs=false -o "$RUNNER_TEMP/school-bin/school" ./cmd/school
echo "$RUNNER_TEMP/school-bin" >>"$GITHUB_PATH"
