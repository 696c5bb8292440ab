// Package output writes for a terminal or another program: colours and JSON.
package output

import "strings"

// Inert keeps a line of plain output from being taken for a workflow command, in its present or its older form.
func Inert(line string) string {
	return strings.ReplaceAll(strings.ReplaceAll(line, "::", ": :"), "##[", "## [")
}
