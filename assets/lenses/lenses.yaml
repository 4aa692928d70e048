- name: correctness
  kinds: [code]
  look: Check each thing that the task asks for against what the code does. Look for a missing case, a wrong condition or a wrong result.

- name: edge-cases
  kinds: [code]
  domains: [algorithms, collections, math, parsing, strings, time]
  look: Try the edges that the task allows, such as empty, one item, zero, negative, duplicates and values exactly on a limit.

- name: security
  kinds: [code]
  domains: [security]
  look: Follow untrusted input to where it is used. Look for a way around a check, an injection, a path that escapes or a secret that leaks.

- name: simplicity
  kinds: [code]
  domains: [refactoring]
  look: Look for code that the task does not need, logic written twice, and behaviour that changed without being asked for.

- name: concurrency
  kinds: [code]
  domains: [concurrency]
  look: Imagine two callers at once. Look for shared state without a lock, a gap between a check and its use, and a wait that never ends.

- name: evidence
  kinds: [analysis, planning]
  look: Check that each claim or step rests on code that exists. Look for invented names, missing steps and conclusions that nothing backs.
