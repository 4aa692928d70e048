description: Turns a statement into a patch.
phases:
  - {name: implement, kind: code, role: student, writes: ["**"]}
