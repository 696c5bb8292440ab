package script

import (
	"strings"
	"unicode"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/model"
)

// unseenWords returns the words in the strings and keys of all the code, reached or not. It leaves out the reads
// that were seen, since the trace says what came of those.
func (r *reading) unseenWords() map[string]bool {
	seen, words := map[model.Site]bool{}, map[string]bool{}
	for _, read := range r.trace.Fields {
		seen[read.Site] = true
	}
	for _, test := range r.trace.Comparisons {
		seen[test.Site] = true
	}
	eachString(r.lowered, func(s *thing) {
		if !seen[s.place(s.at).resolve()] {
			for word := range strings.FieldsFuncSeq(s.text, func(c rune) bool { return !unicode.IsLetter(c) && c != '_' }) {
				words[word] = true
			}
		}
	})
	return words
}

// eachString visits the strings of all the code, other than those that serve as comments.
func eachString(sources []*source, visit func(*thing)) {
	visited := map[*neutral.Node]bool{}
	var walk func(*source, *neutral.Node)
	walk = func(src *source, n *neutral.Node) {
		if n == nil || visited[n] {
			return
		}
		if visited[n] = true; n.Op == neutral.String && n.Span.End > 0 {
			visit(written(n.Text, site{source: src, span: n.Span})[0])
		}
		for _, kid := range n.Kids {
			if kid != nil && (n.Op != neutral.Block || kid.Op != neutral.String) && !isOfPathlib(n) {
				walk(src, kid)
			}
		}
	}
	for _, src := range sources {
		walk(src, src.tree)
	}
}

// strings returns the script's short strings, in order.
func (r *reading) strings() (words []string) {
	const most, longest = 2000, 400
	seen := map[string]bool{}
	eachString(r.lowered, func(s *thing) {
		if len(words) < most && len(s.text) <= longest && !seen[s.text] && strings.TrimSpace(s.text) != "" {
			words, seen[s.text] = append(words, s.text), true
		}
	})
	return words
}

// isOfPathlib tells Python's pathlib.Path from the argument of that name.
func isOfPathlib(n *neutral.Node) bool {
	return n.Op == neutral.Get && n.Kid(0) != nil && n.Kid(0).Text == "pathlib"
}
