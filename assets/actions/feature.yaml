description: Analyses the code, plans steps, and does each step as a plan of its own.
phases:
  - name: analyse
    kind: analysis
    role: principal
    ask: Find the code that this change would touch, and what uses that code.
    writes: [ANSWER.md]
  - name: plan
    kind: planning
    role: principal
    reads: [analyse]
    writes: [ANSWER.md]
  - name: implement
    kind: code
    role: student
    each_step: plan
    writes: ["**"]
