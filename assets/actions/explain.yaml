description: Answers a question with claims about the code, each of which is checked.
phases:
  - {name: analyse, kind: analysis, role: student, writes: [ANSWER.md]}
