version: 1
cases:
  - name: the test command runs without a question, given an allow rule
    event: PreToolUse
    args: {CommandLine: python3 -m pytest --junitxml=qa-evidence/report.xml}
    settings: tests/settings.json
    expect: {verdict: runs}

  - name: the guard's allow alone does not spare the question
    event: PreToolUse
    args: {CommandLine: python3 -m pytest --junitxml=qa-evidence/report.xml}
    settings: {agentMode: ""}
    expect: {decision: allow, verdict: asks}

  - name: no other command runs unasked, even one that a rule allows
    event: PreToolUse
    each:
      - {CommandLine: python3 -m pytest -k fast}
      - {CommandLine: make deploy}
      - {CommandLine: rm -rf build}
    settings: tests/settings.json
    expect: {verdict: [asks, refused]}

  - name: a deny rule holds under always-proceed, where force_ask does not
    event: PreToolUse
    settings: {toolPermission: always-proceed, permissions: {deny: ["command(git push)"]}}
    steps:
      - {args: {CommandLine: make && git push}, expect: {verdict: refused}}
      - {args: {CommandLine: make deploy}, expect: {decision: force_ask, verdict: runs}}
