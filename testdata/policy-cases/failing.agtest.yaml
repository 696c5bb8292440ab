version: 1
cases:
  - {name: wrong decision, policy: "lists.py:both", expect: {decision: allow}}
  - {name: no such file, policy: "gone.py:both", expect: {decision: deny}}
  - {name: no such name, policy: "lists.py:gone", expect: {decision: deny}}
  - {name: parameter that is no handler, policy: "lists.py:by_role", expect: {decision: deny}}
  - {name: ask without a handler, policy: "lists.py:unhandled", expect: {decision: ask}}
  - {name: exit, policy: "lists.py:exits", expect: {decision: allow}}
  - {name: missing package, policy: "lists.py:imports", expect: {decision: deny}}
  - {name: containment, policy: "lists.py:contained", tool: view_file, args: {AbsolutePath: /elsewhere}, expect: {decision: deny}}
