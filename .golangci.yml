version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - gocyclo
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocritic:
      disabled-checks: [mapKey] # tests have keys that end in a space on purpose
    gocyclo:
      min-complexity: 20
    misspell:
      mode: restricted # strings hold typos on purpose
  exclusions:
    presets:
      - comments
      - std-error-handling
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
