# Both check the whole workspace, since deleting a script breaks a file that was not staged.
- id: aglint
  name: aglint
  description: Check Antigravity's hooks, skills, rules, sidecars and plugins. Starts none of them.
  language: golang
  entry: aglint check
  pass_filenames: false
  always_run: true

- id: aglint-run-hooks
  name: aglint --run-hooks
  description: The same, and run each Antigravity hook in a sandbox to check its replies.
  language: golang
  entry: aglint check --run-hooks
  pass_filenames: false
  always_run: true
