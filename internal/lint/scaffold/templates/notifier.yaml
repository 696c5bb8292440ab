# Run these with: aglint test. A mock stands in for curl, so nothing is sent.
version: 1
cases:
  - name: it posts when the agent is done
    event: Stop
    hook: NAME
    env: {NOTIFY_URL: "https://chat.example/hook"}
    mocks: {curl: {stdout: ok}}
    expect: {decision: stop, calls: {curl: {times: 1, args: {contains: Antigravity stopped}}}}

  - name: it waits for background tasks
    event: Stop
    hook: NAME
    payload: {fullyIdle: false}
    env: {NOTIFY_URL: "https://chat.example/hook"}
    mocks: {curl: {}}
    expect: {calls: {curl: {times: 0}}}
