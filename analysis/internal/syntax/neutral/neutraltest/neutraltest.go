// Package neutraltest checks what every language's lowering must hold to.
package neutraltest

import (
	"maps"
	"strconv"
	"strings"
	"testing"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

// Lowers checks the tree of each source against its written form.
func Lowers(t *testing.T, language *neutral.Language, name string, cases map[string]string) {
	t.Helper()
	for source, want := range cases {
		tree, err := Lower(t, language, name, source)
		if err != nil {
			t.Errorf("%s: %v", source, err)
		} else if got := Written(tree.Kids[len(tree.Kids)-1]); got != want {
			t.Errorf("the last statement of %s\n got %s\nwant %s", source, got, want)
		}
	}
}

// Lower lowers a source, and fails the test unless each node lies within it and the tree's depth is bounded.
func Lower(t *testing.T, language *neutral.Language, name, source string) (*neutral.Node, error) {
	t.Helper()
	tree, err := language.Lower(name, source)
	walk(tree, func(n *neutral.Node, depth int) {
		if n.Span.Start < 0 || n.Span.End < n.Span.Start || n.Span.End > len(source) || depth > 5000 {
			t.Fatalf("a node of op %s is at %v and depth %d, in %d bytes", n.Op, n.Span, depth, len(source))
		}
	})
	return tree, err
}

// Places checks how each of some strings is written, at the place that the tree gives for it.
func Places(t *testing.T, language *neutral.Language, name, source string, want map[string]string) {
	t.Helper()
	tree, err := Lower(t, language, name, source)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	walk(tree, func(n *neutral.Node, _ int) {
		if _, ok := want[n.Text]; ok && n.Op == neutral.String {
			got[n.Text] = n.Span.In(source)
		}
	})
	if !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Written returns a tree in the notation of [neutral.Language.Define].
func Written(n *neutral.Node) string {
	switch {
	case n == nil:
		return "Null"
	case n.Op == neutral.String:
		return strconv.Quote(n.Text)
	case n.Op == neutral.Name && n.Text == neutral.Self:
		return "self"
	case n.Op == neutral.Name || n.Op == neutral.Number || n.Op == neutral.Bool:
		return n.Text
	}
	written := n.Op.String()
	if n.Text != "" {
		written += ":" + strconv.Quote(n.Text)
	}
	if len(n.Kids) == 0 {
		return written
	}
	kids := make([]string, len(n.Kids))
	for i, kid := range n.Kids {
		kids[i] = Written(kid)
	}
	return written + "(" + strings.Join(kids, ", ") + ")"
}

// walk visits each node once, though a tree may share it.
func walk(tree *neutral.Node, visit func(n *neutral.Node, depth int)) {
	seen := map[*neutral.Node]bool{nil: true}
	var descend func(*neutral.Node, int)
	descend = func(n *neutral.Node, depth int) {
		if !seen[n] {
			seen[n] = true
			visit(n, depth)
			for _, kid := range n.Kids {
				descend(kid, depth+1)
			}
		}
	}
	descend(tree, 0)
}
