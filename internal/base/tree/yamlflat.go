package tree

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aglint/aglint/internal/base/text"
)

// parseFlatYAML reads the commonest frontmatter, lines of "key: plain words", many times faster than
// yaml.v3. It returns nil for anything else. A fuzz test holds it to the tree that yaml.v3 gives.
func parseFlatYAML(src string, part text.Span) *Node {
	lines := strings.Count(part.In(src), "\n")
	if lines == 0 || lines > 32 || src[part.End-1] != '\n' {
		return nil
	}
	nodes := make([]Node, 1+2*lines)
	root := &nodes[0]
	*root = Node{Kind: Object, Style: Plain, Span: part, Items: make([]*Node, lines)}
	at := part.Start
	for i := range lines {
		line := src[at : at+strings.IndexByte(src[at:], '\n')]
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\r"), ": ")
		if len(key) > 100 || !isPlainText(key) || !isPlainText(value) {
			return nil
		}
		start := at + len(key) + len(": ")
		nodes[1+2*i] = Node{Kind: String, Style: Plain, Text: key, Parent: root, Span: text.Span{Start: at, End: at + len(key)}}
		nodes[2+2*i] = Node{Kind: String, Style: Plain, Text: value, Parent: root, Span: text.Span{Start: start, End: start + len(value)}, Key: &nodes[1+2*i]}
		root.Items[i], root.Span.End = &nodes[2+2*i], start+len(value)
		at += len(line) + 1
	}
	return root
}

// isPlainText reports whether YAML surely reads s, unquoted and outside brackets, as that same string.
func isPlainText(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	if !unicode.IsLetter(first) || s[len(s)-1] == ' ' {
		return false
	}
	if len(s) <= len("false") && (strings.EqualFold(s, "true") || strings.EqualFold(s, "false") || strings.EqualFold(s, "null")) {
		return false
	}
	for i, r := range s {
		switch {
		case r < ' ', r >= 0x7F && (r == utf8.RuneError || !unicode.IsPrint(r)):
			return false
		case r == '#' && s[i-1] == ' ', r == ':' && (i+1 == len(s) || s[i+1] == ' '):
			return false
		}
	}
	return true
}
