version: 1
cases:
  - name: posts once when the agent finishes
    event: Stop
    env: &webhook {CHAT_WEBHOOK_URL: "https://chat.example.com/hooks/team"}
    mocks: {curl: {stdout: ok}}
    expect:
      decision: stop
      reply: ""
      calls: {curl: {times: 1, args: {contains: Antigravity finished}}}

  - name: says when it stopped early
    event: Stop
    env: *webhook
    payload: {terminationReason: MAX_INVOCATIONS}
    expect:
      calls: {curl: {args: {contains: stopped early (MAX_INVOCATIONS)}}}

  - name: keeps the webhook and the prompt out of the command line
    event: Stop
    env: *webhook
    payload: {lastUserInput: 'Plan the merger. "fullyIdle": false'}
    expect:
      calls:
        curl:
          args: {lacks: [chat.example.com, merger]}
          stdin: 'url = "https://chat.example.com/hooks/team"'

  - name: waits for a background task
    event: Stop
    env: *webhook
    steps:
      - {payload: {fullyIdle: false}, expect: {calls: {curl: {times: 0}}}}
      - {payload: {fullyIdle: true}, expect: {calls: {curl: {times: 1}}}}

  - name: does nothing without a webhook
    event: Stop
    expect: {decision: stop, calls: {curl: {times: 0}}}

  - name: an outage does not fail the hook
    event: Stop
    env: *webhook
    mocks: {curl: {exit: 7, stderr: "curl: (7) Connection refused"}}
    expect: {decision: stop, stderr: {contains: not delivered}}
