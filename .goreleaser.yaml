version: 2
project_name: aglint

builds:
  - &program
    id: aglint
    main: ./cmd/aglint
    binary: aglint
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/aglint/aglint/internal/base/version.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *program
    id: aglsp
    main: ./cmd/aglsp
    binary: aglsp

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md]

checksum:
  name_template: checksums.txt

changelog:
  disable: true
