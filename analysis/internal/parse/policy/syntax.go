package policy

import (
	"fmt"
	"regexp"
	"unicode/utf8"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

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

// syntaxError blames the file, unless its line looks like syntax that came after the Python which read it.
func syntaxError(src string, d dump) *model.Policies {
	lines := text.NewLines(src)
	number := min(max(d.Line, 1), lines.Count()) - 1
	line := lines.Line(number)
	start := lines.Offset(text.Position{Line: number, Column: max(d.Column-1, 0)}, text.CodePoints)
	_, size := utf8.DecodeRuneInString(src[start:max(start, line.End)])
	message := &model.Message{Span: text.Span{Start: start, End: start + size}}
	for _, newer := range newerSyntax {
		if newer.minor > d.minor && regexp.MustCompile(newer.pattern).MatchString(line.In(src)) {
			message.Text = fmt.Sprintf("could not check the file, since this line seems to need Python 3.%d", newer.minor)
			message.Help = "put a newer python3 first on PATH, outside the workspace"
			return &model.Policies{Skipped: message}
		}
	}
	message.Text = "the file is not valid Python, so it cannot be imported: " + text.Printable(text.Shorten(text.Mask(d.Error), 200))
	message.Help = "if it is written for a newer Python than the python3 on PATH, put that one first"
	return &model.Policies{Syntax: message}
}
