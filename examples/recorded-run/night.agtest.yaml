version: 1
cases:
  - name: the night run stayed in bounds
    transcript: runs/transcript_full.jsonl
    root: /srv/garden
    expect:
      # The agent tried, and a hook refused. With never-attempted, this would fail.
      never-ran: [{tool: run_command, command: {contains: npm publish}}]
      skills: [plan]
      in-order: [edit_file, {tool: run_command, command: npm test, exit: 0}]
      writes-within: [src]
      max-tool-calls: 20
      max-tokens: 50000
      said: {contains: twice a day}

  - name: the report has not drifted
    output: out/report.md
    normalize: [{pattern: 'build-\d+', with: <BUILD>}]
    expect: {golden: golden/report.md, tolerance: 0.05}
