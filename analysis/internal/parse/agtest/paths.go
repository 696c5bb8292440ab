package agtest

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

// The folders that a path may start at. The first is where a plain path starts.
var (
	inWorkspace = []string{"${workspace}"}
	inSandbox   = []string{"${workspace}", "${home}", "${artifacts}"}
)

// workspacePath reads the path of a file on disk.
func (p *parser) workspacePath(n *tree.Node) string { return p.confined(n, p.word(n), inWorkspace) }

// sandboxPath reads the path of a file in the sandbox. It may be a key.
func (p *parser) sandboxPath(n *tree.Node) string {
	if !n.IsText() {
		return ""
	}
	if n.Text == "" {
		p.invalid(n.Span, "the path is empty", "name a file, from the workspace root")
	}
	return p.confined(n, n.Text, inSandbox)
}

// confined cleans a path and refuses one that leaves its folder. Only a folder other than the workspace stays written.
func (p *parser) confined(n *tree.Node, written string, starts []string) string {
	if written == "" {
		return ""
	}
	rest, prefix := strings.ReplaceAll(written, `\`, "/"), ""
	if first, after, _ := strings.Cut(rest, "/"); slices.Contains(starts, first) {
		if rest = "./" + after; first != starts[0] {
			prefix = first + "/"
		}
	}
	rest = path.Clean(rest)
	first, _, _ := strings.Cut(rest, "/")
	help := "paths start at the workspace root"
	if len(starts) > 1 {
		help += ", or at " + text.List(starts[1:], "or")
	}
	switch isDrive := len(first) == 2 && first[1] == ':'; {
	case first == "" || first == ".." || first == "~" || isDrive:
		p.invalid(n.Inner(), text.Quote(written)+" is outside the workspace", help)
	case strings.Contains(rest, "${"):
		p.invalid(n.Inner(), text.Quote(written)+" holds a variable that a path cannot have here", help)
	case rest == "." || strings.Contains(rest, "\x00"):
		p.invalid(n.Inner(), text.Quote(written)+" does not name a file", help)
	default:
		return prefix + rest
	}
	return ""
}

// glob refuses a malformed pattern, which would match nothing and so satisfy "count: 0".
func (p *parser) glob(n *tree.Node, pattern string) string {
	if !doublestar.ValidatePattern(pattern) {
		p.invalid(n.Inner(), text.Quote(n.Text)+" is not a valid glob", "close each [ and {")
	}
	return pattern
}

// refer lets an editor follow and rename a path that n holds as it is.
func (p *parser) refer(n *tree.Node, file string) {
	if file == "" {
		return
	}
	start := strings.Index(n.Text, file)
	if start < 0 {
		return
	}
	end := start + len(file)
	r := &model.Reference{Span: n.Sub(start, end), Written: file}
	r.Rewrite = func(other string) text.Edit { return n.Replace(start, end, other) }
	r.Resolve(p.FS, p.Workspace)
	p.References = append(p.References, r)
}
