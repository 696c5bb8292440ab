# Run these with: aglint test
version: 1
cases:
  - name: pushing and publishing are denied
    event: PreToolUse
    hook: NAME
    tool: run_command
    each:
      - {CommandLine: git push}
      - {CommandLine: make && git -C app push origin main}
      - {CommandLine: npm publish}
    expect: {decision: deny}

  - name: other commands are left alone
    event: PreToolUse
    hook: NAME
    tool: run_command
    each:
      - {CommandLine: git status}
      - {CommandLine: npm test}
    expect: {decision: none}
