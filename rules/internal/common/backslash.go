package common

import (
	"fmt"
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
)

var pathEscaped = &lint.Rule{
	Name:     "path-backslash-unescaped",
	Summary:  "backslash in a Windows path is read as an escape, such as a tab",
	Severity: lint.Warning,
	Kinds:    withContent,
	Run: func(p *lint.Pass) {
		if p.Tree() != nil && !p.Doc.Broken() && strings.Contains(p.Text, `\`) {
			checkEscapes(p, p.Tree())
		}
	},
}

func checkEscapes(p *lint.Pass, n *tree.Node) {
	for _, item := range n.Items {
		checkEscapes(p, item)
	}
	at := strings.IndexAny(n.Text, "\t\n\r\b\f")
	if at < 0 || n.Style != tree.JSON && n.Style != tree.Double || !tree.IsEscapedPath(n.Inner().In(p.Text)) {
		return
	}
	escape := n.Sub(at, at+1)
	name := map[byte]string{'\t': "tab", '\n': "line break", '\r': "carriage return", '\b': "backspace", '\f': "form feed"}[n.Text[at]]
	p.Report(lint.Finding{
		Span:    escape,
		Message: fmt.Sprintf("the backslash in %s makes a %s, so this is not the path that it looks like", escape.In(p.Text), name),
		Help:    `write each backslash as \\, or use forward slashes`,
		Fixes:   lint.FixesOf(tree.DoubleBackslashes(p.Text, n.Inner())),
	})
}
