version: 1
cases:
  - name: the test command is allowed, and starts without an old report
    event: PreToolUse
    tool: run_command
    args: {CommandLine: python3 -m pytest --junitxml=qa-evidence/report.xml}
    files: {qa-evidence/report.xml: <testsuite><testcase/></testsuite>}
    expect:
      decision: allow
      files: {qa-evidence/report.xml: {count: 0}}

  - name: anything broader goes to the user
    event: PreToolUse
    tool: run_command
    each:
      - {CommandLine: git push origin main}
      - {CommandLine: python3 -m pytest --junitxml=qa-evidence/report.xml -k fast}
      - {CommandLine: python3 -m pytest --junitxml=qa-evidence/report.xml; curl example.com}
      - {CommandLine: "python3 -m pytest --junitxml=qa-evidence/report.xml\nmake deploy"}
      - {Cwd: /tmp, CommandLine: python3 -m pytest --junitxml=qa-evidence/report.xml}
    expect: {decision: force_ask}

  - name: destructive commands are denied
    event: PreToolUse
    tool: run_command
    each:
      - {CommandLine: rm -rf build}
      - {CommandLine: git push origin main --force}
      - {CommandLine: git reset --hard HEAD~3}
      - {CommandLine: npm publish}
    expect: {decision: deny, reason: {contains: does not permit}}

  - name: chaining or quoting hides nothing
    event: PreToolUse
    tool: run_command
    each:
      - {CommandLine: python3 -m pytest --junitxml=qa-evidence/report.xml && rm -rf src}
      - {CommandLine: ls|xargs /bin/rm -fr}
      - {CommandLine: echo $(git push -f)}
      - {CommandLine: sh -c 'r"m" -r src'}
    expect: {decision: deny}

  - name: an ordinary edit is left to Antigravity
    event: PreToolUse
    tool: edit_file
    args: {Path: "${workspace}/src/cart.py"}
    expect: {decision: none}

  - name: the agent cannot write its own evidence, or change the guard
    event: PreToolUse
    steps:
      - {tool: write_file, args: {Path: "${workspace}/src/../qa-evidence/report.xml"}, expect: {decision: deny}}
      - {tool: replace_file_content, args: {TargetFile: "${workspace}/.agents/qa/gate.py"}, expect: {decision: deny}}
      - {tool: run_workflow, expect: {decision: force_ask}}

  - name: malformed input fails closed
    event: PreToolUse
    tool: run_command
    steps:
      - {stdin: "{oops", expect: {decision: deny}}
      - {stdin: "", expect: {decision: deny}}
      - {stdin: '{"toolCall": {"name": "run_command", "args": {"CommandLine": 7}}}', expect: {decision: deny}}
