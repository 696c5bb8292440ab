version: 1
cases:
  - name: starts a conversation for each waiting pull request
    sidecar: patrol
    mocks: {gh: {stdout: "41\n42\n"}, agentapi: {}}
    expect:
      calls:
        gh: {times: 1, args: {contains: --repo example/shop}}
        agentapi: {times: 2, args: {contains: [new-conversation, pull request 42]}}

  - name: an empty queue starts none
    sidecar: patrol
    mocks: {gh: {stdout: ""}}
    expect: {calls: {agentapi: {times: 0}}}

  - name: the next run skips what it has seen
    mocks:
      gh: [{stdout: "41\n"}, {stdout: "41\n42\n"}]
    steps:
      - {sidecar: patrol, expect: {calls: {agentapi: {times: 1}}}}
      - {sidecar: patrol, expect: {calls: {agentapi: {times: 2}}, stdout: "conversations started: 1"}}

  - name: a long queue is spread over several runs
    sidecar: patrol
    mocks: {gh: {stdout: "1\n2\n3\n4\n5\n"}}
    expect: {calls: {agentapi: {times: 3}}}

  - name: a failed start is tried again
    mocks:
      gh: {stdout: "41\n"}
      agentapi: [{exit: 1}, {exit: 0}]
    steps:
      - {sidecar: patrol, expect: {exit: 1}}
      - {sidecar: patrol, expect: {stdout: "conversations started: 1"}}

  - name: a failure of gh is not taken for an empty queue
    sidecar: patrol
    mocks: {gh: {exit: 4, stderr: "run gh auth login"}}
    expect: {exit: 4, calls: {agentapi: {times: 0}}}
