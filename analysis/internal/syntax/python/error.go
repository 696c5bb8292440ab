package python

import (
	"regexp"
	"unicode/utf8"

	"github.com/aglint/aglint/internal/base/text"
)

// SyntaxError is where Python's parser stopped.
type SyntaxError struct {
	Message string // Python's own words, which may quote the source
	Span    text.Span
	// NeedsMinor is x if the line looks like syntax of Python 3.x, and the Python that read it is older. Otherwise it is 0.
	NeedsMinor int
}

func (e *SyntaxError) Error() string { return e.Message }

// newerSyntax is how a line looks that an older Python stops at.
var newerSyntax = []struct {
	minor   int
	pattern string
}{
	{10, `^\s*(match\s+[^=\s].*:\s*(#.*)?$|(async\s+)?with\s*\()|\sas\s+\w+\s*[,)]`},
	{11, `^\s*except\s*\*|\w\[\*\w|\*\w+:\s*\*\w`},
	{12, `^\s*(type\s+\w+\s*[=\[]|(async\s+def|def|class)\s+\w+\[)|\b[rR]?[fF][rR]?("[^"]*\{[^}"]*("|\\|$)|'[^']*\{[^}']*('|\\|$))`},
	{13, `^\s*(type|async\s+def|def|class)\s+\w+\[[^\]]*=`},
	{14, `[\s=(,\[][rR]?[tT][rR]?["']|^\s*except\*?\s+[\w.]+\s*,`},
	{15, `^\s*lazy\s+(import|from)\s`},
}

func syntaxError(src string, d dump, minor int) *SyntaxError {
	lines := text.NewLines(src)
	number := min(max(d.Line, 1), lines.Count()) - 1
	line := lines.Line(number)
	start := lines.Offset(text.Position{Line: number, Column: max(d.Column-1, 0)}, text.CodePoints)
	_, size := utf8.DecodeRuneInString(src[start:max(start, line.End)])
	err := &SyntaxError{Message: d.Error, Span: text.Span{Start: start, End: start + size}}
	for _, newer := range newerSyntax {
		if newer.minor > minor && regexp.MustCompile(newer.pattern).MatchString(line.In(src)) {
			err.NeedsMinor = newer.minor
			break
		}
	}
	return err
}
