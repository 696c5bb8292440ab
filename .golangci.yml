version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocritic:
      disabled-checks: [mapKey] # tests have keys that end in a space on purpose
    misspell:
      mode: restricted # strings hold typos on purpose
  exclusions:
    presets:
      - comments
      - std-error-handling
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
