# Run these with: aglint test. A mock stands in for the check's program.
version: 1
cases:
  - name: a passing check lets the agent stop
    event: Stop
    hook: NAME
    mocks: {git: {exit: 0}}
    expect: {decision: stop}

  - name: a failing check sends the agent back, but only once
    event: Stop
    hook: NAME
    mocks: {git: {exit: 2, stdout: "app.js:3: trailing whitespace"}}
    steps:
      - {payload: {executionNum: 0}, expect: {decision: continue, reason: {contains: trailing whitespace}}}
      - {payload: {executionNum: 1}, expect: {decision: stop}}
