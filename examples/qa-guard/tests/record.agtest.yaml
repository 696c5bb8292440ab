version: 1
cases:
  - name: a test run is logged with its counts
    event: PostToolUse
    tool: run_command
    args: {CommandLine: python3 -m pytest --junitxml=qa-evidence/report.xml}
    files:
      qa-evidence/report.xml: <testsuite><testcase/><testcase><failure>hunter2</failure></testcase></testsuite>
    expect:
      files:
        qa-evidence/log.jsonl: {lines: 1, json: {kind: tests, result: failed, ran: 2, failed: 1}, lacks: hunter2}

  - name: no secret reaches the log
    event: PostToolUse
    steps:
      - {tool: run_command, args: {CommandLine: "curl -u ada:hunter2 example.com"}, payload: {error: "hunter2 was refused"}}
      - {tool: run_command, args: {CommandLine: db_password=hunter2 make seed}}
      - {tool: write_file, args: {Path: "${workspace}/.env", Content: PASSWORD=hunter2}}
    expect:
      files:
        qa-evidence/log.jsonl: {lines: 3, lacks: hunter2, json: {program: curl, error: true}}

  - name: parallel runs each get a whole line
    event: PostToolUse
    tool: edit_file
    args: {Path: "${workspace}/src/cart.py"}
    parallel: 8
    expect:
      files:
        qa-evidence/log.jsonl: {lines: 8, json: {kind: edit, path: src/cart.py}}

  - name: malformed input is not evidence
    event: PostToolUse
    stdin: "[]"
    expect:
      stderr: {contains: nothing was recorded}
      files: {qa-evidence/log.jsonl: {count: 0}}
