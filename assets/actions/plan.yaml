description: Turns a goal into steps, and checks them against the code.
phases:
  - {name: plan, kind: planning, role: principal, writes: [ANSWER.md]}
