package scaffold

import (
	"path/filepath"

	"github.com/aglint/aglint/internal/base/disk"
)

// BaselineName is the baseline that the first settings file suggests.
const BaselineName = ".aglint-baseline.json"

// Config returns the first settings file of a folder. It changes nothing until a line is taken out of its comment.
func Config(dir string) disk.Change {
	return disk.Change{Path: filepath.Join(dir, ".aglint.yaml"), New: `# Settings for aglint. Remove the # before a line to use it.
version: 1

# The systems that your team's hooks must work on.
# platforms: [linux, darwin, windows]

# Findings that are recorded in this file are hidden. Make it with aglint --write-baseline.
# baseline: ` + BaselineName + `

# Turn a rule off, or give it another severity. aglint rules lists them.
# rules: {skill-name-mismatch: "off"}
`}
}
