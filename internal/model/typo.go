package model

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

const (
	// usualPrograms are those that hooks are run with, or read their payload with.
	usualPrograms = "python3 python node bash sh zsh pwsh powershell ruby perl deno bun npx npm pnpm yarn pipx uv uvx tsx " +
		"jq git grep sed awk cat echo printf curl"
	// realNeighbours look like typos of those, and are programs in their own right.
	realNeighbours = "pythonw perf pnpx ggrep bosh grex print curlx rubyw pdsh pssh posh"
)

// SuggestProgram returns the well-known program that a name is a typo for, or "". It errs towards "",
// since a name that it does not know is more often a program that is not installed.
func SuggestProgram(name string) string {
	usual := strings.Fields(usualPrograms)
	if slices.Contains(usual, name) || slices.Contains(strings.Fields(realNeighbours), name) {
		return ""
	}
	suggestion, _ := text.Nearest(name, usual)
	unversioned := func(s string) string { return strings.TrimRight(s, "0123456789.") }
	switch {
	case suggestion == "" || unversioned(name) == unversioned(suggestion):
		return ""
	case sameLetters(strings.ToLower(name), suggestion): // swapped, doubled or in capitals
		return suggestion
	case len(suggestion) > 3 && name[0] == suggestion[0] && len(name) <= len(suggestion)+1: // jruby, ggrep and dash differ at the start
		return suggestion
	}
	return ""
}

// sameLetters reports whether a is b with neighbours swapped, or with its last letter doubled.
func sameLetters(a, b string) bool {
	sorted := func(s string) []byte { return slices.Sorted(slices.Values([]byte(s))) }
	return slices.Equal(sorted(a), sorted(b)) || a == b+b[len(b)-1:]
}
