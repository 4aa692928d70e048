name: School review
description: Runs the tests on a pull request, compares old and new behaviour, and annotates what changed.
inputs:
  base:
    description: The commit that the change starts from. The checkout must hold it, so set fetch-depth to 0.
    default: ${{ github.event.pull_request.base.sha }}
  head:
    description: The last commit of the change.
    default: ${{ github.event.pull_request.head.sha || github.sha }}
  statement:
    description: What the change is for. If empty, its commits' messages are used.
    default: ""
  same-behaviour:
    description: Set to true to fail on any difference in behaviour, as for a refactoring.
    default: "false"
  critics:
    description: Model critics to join the prober, as PROVIDER/MODEL, separated by spaces.
    default: ""
  max-time:
    description: How long the review may take.
    default: 15m
runs:
  using: composite
  steps:
    - name: Build school, unless it is on PATH
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/install.sh"
    # Inputs go through the environment, so that a pull request's text is never read as shell code.
    - name: Review
      shell: bash
      env:
        REVIEW_BASE: ${{ inputs.base }}
        REVIEW_HEAD: ${{ inputs.head }}
        REVIEW_STATEMENT: ${{ inputs.statement }}
        REVIEW_SAME_BEHAVIOUR: ${{ inputs.same-behaviour }}
        REVIEW_CRITICS: ${{ inputs.critics }}
        REVIEW_MAX_TIME: ${{ inputs.max-time }}
      run: bash "$GITHUB_ACTION_PATH/review.sh"
