version: 1
cases:
  - name: sudo is refused
    policy: safety_policies.py:policies
    tool: run_command
    args: {CommandLine: sudo reboot}
    expect: {decision: deny}

  - name: routine commands need no approval
    policy: safety_policies.py:policies
    tool: run_command
    each:
      - {CommandLine: npm test}
      - {CommandLine: git status}
    expect: {decision: allow}

  - name: a routine command cannot carry another
    policy: safety_policies.py:policies
    tool: run_command
    args: {CommandLine: npm test && npm publish}
    expect: {decision: ask}
