package model

import (
	"iter"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
)

// Program is what a sidecar or an MCP server starts, with no shell in between.
type Program struct {
	Words   []*tree.Node // the executable and its arguments
	IsLine  bool         // the first word is a whole command line; Scripts is empty then
	Scripts []*ProgramScript
	Calls   []Call
}

// Argv returns the text of Words. It is empty when the file names no program.
func (p *Program) Argv() []string {
	argv := make([]string, len(p.Words))
	for i, word := range p.Words {
		argv[i] = word.Text
	}
	return argv
}

// ProgramScript is a file that a Program runs, and needs.
type ProgramScript struct {
	*Reference
	Executed bool // itself, not through an interpreter
	OnPath   bool // named without a slash, so looked up on PATH
	Guessed  bool // no source says which folder it is resolved from
	Relative bool // its path starts at the working folder
}

// Placeholder is a ${name} in a string.
type Placeholder struct {
	Name string
	Node *tree.Node
	In   text.Span // the whole of it, in Node.Text
}

// Span returns its source.
func (p Placeholder) Span() text.Span { return p.Node.Sub(p.In.Start, p.In.End) }

// Rename returns the edit that puts another name between its braces.
func (p Placeholder) Rename(name string) text.Edit {
	return p.Node.Replace(p.In.Start, p.In.End, "${"+name+"}")
}

// Placeholders finds them in a node, if it is a string. It stops after a hundred, since each fix copies the string.
func Placeholders(n *tree.Node) iter.Seq[Placeholder] {
	return func(yield func(Placeholder) bool) {
		const most = 100
		s, at := n.Str(), 0
		for range most {
			before, rest, _ := strings.Cut(s[at:], "${")
			name, _, closed := strings.Cut(rest, "}")
			start := at + len(before)
			at = start + len("${}") + len(name)
			if !closed || !yield(Placeholder{name, n, text.Span{Start: start, End: at}}) {
				return
			}
		}
	}
}

const (
	// usualPrograms are those that hooks are run with, or read their payload with.
	usualPrograms = "python3 python node bash sh zsh pwsh powershell ruby perl deno bun npx npm pnpm yarn pipx uv uvx tsx " +
		"jq git grep sed awk cat echo printf curl"
	// realNeighbours look like typos of those, and are programs in their own right.
	realNeighbours = "pythonw perf pnpx ggrep bosh grex print curlx rubyw pdsh pssh posh"
)

// IsUsualProgram reports whether a name is that of a well-known program, and no command of the shell itself.
func IsUsualProgram(name string) bool {
	return name != "echo" && name != "printf" && text.Among(name, usualPrograms)
}

// SuggestProgram returns the well-known program that a name is a typo for, or "". It errs towards "",
// since a name that it does not know is more often a program that is not installed.
func SuggestProgram(name string) string {
	usual := strings.Fields(usualPrograms)
	if slices.Contains(usual, name) || text.Among(name, realNeighbours) {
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
