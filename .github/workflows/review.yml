name: Review
on: pull_request
permissions:
  contents: read
jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      # The tests run with no network, so install the project's toolchain and dependencies first.
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go mod download
      - uses: ./.github/actions/review
        with:
          statement: ${{ github.event.pull_request.title }}
          same-behaviour: ${{ contains(github.event.pull_request.labels.*.name, 'refactoring') }}
