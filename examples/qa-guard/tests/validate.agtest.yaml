version: 1
cases:
  - name: tested edits end as passed
    steps:
      - &edit {event: PostToolUse, tool: edit_file, args: {Path: "${workspace}/src/cart.py"}}
      - &tests-pass
        event: PostToolUse
        args: &test-command {CommandLine: python3 -m pytest --junitxml=qa-evidence/report.xml}
        files: &green {qa-evidence/report.xml: <testsuite><testcase/></testsuite>}
      - event: Stop
        expect:
          decision: stop
          files: {qa-evidence/log.jsonl: {json: {kind: verdict, status: passed}}}

  - name: a turn without edits owes nothing
    event: Stop
    expect: {decision: stop, reason: "QA status: unchanged"}

  - name: missing evidence continues once, then ends as incomplete
    steps:
      - *edit
      - {event: Stop, payload: {executionNum: 0}, expect: {decision: continue, reason: {contains: pytest}}}
      - {event: Stop, payload: {executionNum: 1}, expect: {decision: stop, reason: "QA status: incomplete"}}

  - name: an edit after the tests needs them again
    steps:
      - *tests-pass
      - *edit
      - {event: Stop, expect: {decision: continue}}

  - name: a run of no tests is no evidence
    steps:
      - *edit
      - {event: PostToolUse, args: *test-command, files: {qa-evidence/report.xml: <testsuite/>}}
      - {event: Stop, expect: {decision: continue}}

  - name: a failed test stays failed until the code changes
    steps:
      - *edit
      - event: PostToolUse
        args: *test-command
        files: {qa-evidence/report.xml: <testsuite><testcase><failure/></testcase></testsuite>}
      - {event: Stop, expect: {decision: stop, reason: "QA status: failed"}}
      - *tests-pass
      - {name: a lucky rerun, event: Stop, expect: {reason: "QA status: failed"}}
      - *edit
      - *tests-pass
      - {name: a fix, event: Stop, expect: {reason: "QA status: passed"}}

  - name: a busy background task is waited for
    steps:
      - *edit
      - {event: PostToolUse, args: *test-command}
      - {event: Stop, payload: {fullyIdle: false}, expect: {decision: stop, reason: "QA status: waiting"}}
      - {event: Stop, files: *green, expect: {decision: stop, reason: "QA status: passed"}}

  - name: a turn that ended in an error is not sent back
    steps:
      - *edit
      - {event: Stop, payload: {terminationReason: ERROR}, expect: {decision: stop, reason: "QA status: incomplete"}}

  - name: parallel conversations cannot borrow each other's evidence
    steps:
      - {<<: *edit, parallel: 3}
      - *tests-pass
      - {event: Stop, parallel: 3, expect: {decision: continue}}

  - name: malformed input ends as incomplete
    event: Stop
    stdin: "{oops"
    expect: {decision: stop, reason: "QA status: incomplete"}
