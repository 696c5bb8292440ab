version: 1
cases:
  - {name: nothing matches, policy: "lists.py:empty", expect: {decision: allow}}
  - {name: deny before allow, policy: "lists.py:both", expect: {decision: deny}}
  - {name: exact before wildcard, policy: "lists.py:exact_first", expect: {decision: allow}}
  - {name: the handler is not run, policy: "lists.py:hidden_allow", expect: {decision: ask}}
  - {name: bypassed deny, policy: "lists.py:bypassed", expect: {decision: allow}}
  - {name: nested preset, policy: "lists.py:nested", expect: {decision: deny}}
  - {name: predicate raises, policy: "lists.py:raises", expect: {decision: deny}}
  - {name: wrong key, policy: "lists.py:wrong_key", args: {CommandLine: sudo true}, expect: {decision: allow}}
  - {name: glob, policy: "lists.py:glob", expect: {decision: allow}}
  - {name: bare name on a server, policy: "lists.py:bare_name", tool: tickets/close, expect: {decision: allow}}
  - {name: whole server, policy: "lists.py:server", tool: tickets/close, expect: {decision: deny}}
  - {name: one rule and env, policy: "lists.py:from_environment", env: {FORBIDDEN: run_command}, expect: {decision: deny}}
  - {name: optional handler, policy: "lists.py:optional", expect: {decision: ask}}
  - {name: async function, policy: "lists.py:awaited", expect: {decision: ask}}
  - {name: in a package, policy: "${workspace}/app/guard.py:rules", expect: {decision: deny}}
