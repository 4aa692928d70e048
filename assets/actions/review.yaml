description: Has the critics attack a change that was made elsewhere, and runs the tests on it.
phases:
  - {name: change, kind: code, role: user, writes: ["**"]}
