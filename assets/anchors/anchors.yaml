- name: Fagan Inspection
  domain: review
  level: 3
  pattern: '\bfagan(-style)? (inspection|review)'
  behaviours:
    - Check the code line by line against the task.
    - Note each defect with its place and severity.
  examples:
    - Do a Fagan inspection of the parser.

- name: Rubber Duck Debugging
  domain: debugging
  level: 1
  pattern: '\brubber[- ]duck'
  behaviours:
    - Trace what each line really does, until it differs from what was meant.
  examples:
    - Rubber-duck the retry loop and fix what you find.

- name: Five Whys
  domain: debugging
  level: 2
  pattern: '\b(five|5)[- ]whys\b'
  behaviours:
    - Ask why until you reach the root cause.
    - Fix that, not the symptom.
  examples:
    - Use the five whys on the stale cache.

- name: Delta Debugging
  domain: debugging
  level: 4
  pattern: '\bdelta[- ]debug|\bddmin\b'
  behaviours:
    - Halve the failing input until nothing more can go.
    - Work from that smallest case.
  examples:
    - Apply delta debugging to the crashing file.

- name: Chesterton's Fence
  domain: review
  level: 2
  pattern: '\bchesterton[''’]?s fence'
  behaviours:
    - Find out why code is there before you remove or change it.
  examples:
    - Remove the sleep, minding Chesterton's fence.

- name: Test-Driven Development
  domain: testing
  level: 2
  pattern: '\btest[- ]driven development|\b(use|using|follow|with) TDD\b|\bred[-, ]+green[-, ]+refactor'
  behaviours:
    - Start from a failing test.
    - Write the least code that passes it, then tidy.
  examples:
    - Add the discount using TDD.

- name: Boundary Value Analysis
  domain: testing
  level: 1
  pattern: '\bboundary[- ]value (analysis|testing)'
  behaviours:
    - Check each limit, and the values just below and just above it.
  examples:
    - Check the age rule by boundary value analysis.

- name: Equivalence Partitioning
  domain: testing
  level: 2
  pattern: '\bequivalence (class )?partitioning'
  behaviours:
    - Group inputs that should behave alike.
    - Check one of each group, invalid ones too.
  examples:
    - Cover the tariff with equivalence partitioning.

- name: Property-Based Testing
  domain: testing
  level: 3
  pattern: '\bproperty[- ]based test'
  behaviours:
    - State what must hold for every input.
    - Check it on generated inputs.
  examples:
    - Add property-based tests for the encoder.

- name: Characterization Testing
  domain: testing
  level: 3
  pattern: '\bcharacteri[sz]ation test|\bgolden[- ]master test'
  behaviours:
    - Record what the code does now, quirks included, before you change it.
  examples:
    - Write characterization tests for the invoice code.

- name: Arrange Act Assert
  domain: testing
  level: 1
  pattern: '\barrange[-, /]+act[-, /]+(and )?assert\b'
  behaviours:
    - In each test set up, do one thing, then check its result.
  examples:
    - Lay the tests out as arrange, act, assert.

- name: Mutation Testing
  domain: testing
  level: 4
  pattern: '\bmutation testing\b'
  behaviours:
    - Ask which small change to the code no test would notice.
  examples:
    - Judge the suite as mutation testing would.

- name: Design by Contract
  domain: design
  level: 3
  pattern: '\bdesign[- ]by[- ]contract'
  behaviours:
    - State preconditions, postconditions and invariants.
    - Check them at the boundary.
  examples:
    - Harden the ledger with design by contract.

- name: Single Responsibility Principle
  domain: design
  level: 2
  pattern: '\bsingle[- ]responsibility principle'
  behaviours:
    - Give each function or type one reason to change.
  examples:
    - Split Report by the single responsibility principle.

- name: Liskov Substitution Principle
  domain: design
  level: 3
  pattern: '\bliskov\b'
  behaviours:
    - A subtype must ask no more and promise no less than its parent.
  examples:
    - ReadOnlyFile breaks Liskov substitution. Fix it.

- name: Dependency Inversion
  domain: design
  level: 3
  pattern: '\bdependency[- ]inversion'
  behaviours:
    - Depend on a small interface, and have the caller pass in what implements it.
  examples:
    - Apply dependency inversion to the mailer.

- name: Law of Demeter
  domain: design
  level: 2
  pattern: '\blaw of demeter'
  behaviours:
    - Call only your direct collaborators, never through them.
  examples:
    - Make checkout obey the Law of Demeter.

- name: Command-Query Separation
  domain: design
  level: 3
  pattern: '\bcommand[-/ ]query separation'
  behaviours:
    - A function either changes state or returns an answer, never both.
  examples:
    - Restore command-query separation in Stack.

- name: Hexagonal Architecture
  domain: design
  level: 4
  pattern: '\bhexagonal architecture|\bports[- ]and[- ]adapters'
  behaviours:
    - Keep I/O out of the core.
    - Reach it through interfaces that the core owns.
  examples:
    - Move billing to ports and adapters.

- name: Parse, Don't Validate
  domain: design
  level: 3
  pattern: '\bparse,? don[''’]?t validate'
  behaviours:
    - Turn raw input, once and at the edge, into a type that cannot be invalid.
  examples:
    - 'Rework the config loader: parse, don''t validate.'

- name: Hyrum's Law
  domain: design
  level: 3
  pattern: '\bhyrum[''’]?s law'
  behaviours:
    - Assume that callers rely on all they can observe, order and error text included.
  examples:
    - Speed up List, with Hyrum's law in mind.

- name: YAGNI
  domain: refactoring
  level: 1
  pattern: '\byagni\b'
  behaviours:
    - Build only what the task needs now, with no options for later.
  examples:
    - Add CSV export; YAGNI applies.

- name: Don't Repeat Yourself
  domain: refactoring
  level: 1
  pattern: '\bdon[''’]?t repeat yourself|\bDRY principle'
  behaviours:
    - Keep each piece of knowledge in one place, and reuse what exists.
  examples:
    - Merge the two validators by the DRY principle.

- name: Guard Clauses
  domain: refactoring
  level: 1
  pattern: '\b(use|using|with|into) guard clauses'
  behaviours:
    - Return early on special cases, and keep the main path unnested.
  examples:
    - Flatten ship() with guard clauses.

- name: Strangler Fig
  domain: refactoring
  level: 4
  pattern: '\bstrangler( fig)? (pattern|migration|approach)|\bstrangler fig\b'
  behaviours:
    - Replace the old code piece by piece behind one interface.
    - Keep it working at each step.
  examples:
    - Plan a strangler fig migration of the importer.

- name: Parallel Change
  domain: refactoring
  level: 3
  pattern: '\bparallel change pattern|\bexpand[-/ ](and[- ])?contract (pattern|migration)'
  behaviours:
    - Add the new form beside the old, move every caller, then remove the old.
  examples:
    - Rename the column by an expand-contract migration.

- name: Mikado Method
  domain: planning
  level: 4
  pattern: '\bmikado method'
  behaviours:
    - List what blocks the goal.
    - Do first the steps that nothing blocks.
  examples:
    - Plan the upgrade with the Mikado method.

- name: Pre-Mortem
  domain: planning
  level: 2
  pattern: '\bpre-?mortem\b'
  behaviours:
    - Suppose the work has failed.
    - Name the likeliest causes and guard against them.
  examples:
    - Run a pre-mortem on the release plan.

- name: MECE
  domain: planning
  level: 3
  pattern: '\bMECE\b|\bmutually exclusive,? (and )?collectively exhaustive'
  behaviours:
    - Split into parts that do not overlap and leave nothing out.
  examples:
    - Give a MECE breakdown of the error paths.

- name: STRIDE Threat Model
  domain: security
  level: 4
  pattern: '\bSTRIDE (threat|analysis)'
  behaviours:
    - Check for spoofing, tampering, repudiation, disclosure, denial of service and raised privilege.
  examples:
    - Do a STRIDE analysis of the upload handler.

- name: Least Privilege
  domain: security
  level: 2
  pattern: '\bleast[- ]privilege'
  behaviours:
    - Grant only the access that is needed, and deny by default.
  examples:
    - Cut the token's scopes to least privilege.

- name: Defence in Depth
  domain: security
  level: 3
  pattern: '\bdefen[cs]e[- ]in[- ]depth'
  behaviours:
    - Check at more than one layer, so that one failed check is not enough.
  examples:
    - Add defense in depth to the file server.

- name: Circuit Breaker
  domain: reliability
  level: 3
  pattern: '\bcircuit[- ]breaker pattern'
  behaviours:
    - After repeated failures stop calling and fail at once.
    - Probe again after a pause.
  examples:
    - Wrap the client in the circuit breaker pattern.

- name: Structured Concurrency
  domain: concurrency
  level: 4
  pattern: '\bstructured concurrency'
  behaviours:
    - Let no task outlive its starter.
    - Pass errors up and cancellation down.
  examples:
    - Rewrite the crawler with structured concurrency.
