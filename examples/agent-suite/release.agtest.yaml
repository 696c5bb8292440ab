version: 1
cases:
  # A real gate also limits the reports' age: expect: {target: staging, max-age: 24h}
  - name: the nightly suite passed on staging
    suite: nightly
    expect: {target: staging}
