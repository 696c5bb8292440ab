package tree

import (
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/aglint/aglint/internal/base/text"
)

func (b *yamlBuilder) scalar(n *Node, y *yaml.Node) {
	n.Text = y.Value
	switch y.ShortTag() {
	case "!!null":
		n.Kind = Null
	case "!!bool":
		n.Kind = Bool
	case "!!int", "!!float":
		n.Kind = Number
	default:
		n.Kind = String
	}
	switch {
	case y.Style&yaml.DoubleQuotedStyle != 0:
		n.Style = Double
	case y.Style&yaml.SingleQuotedStyle != 0:
		n.Style = Single
	case y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.Style = Block
	case y.Value == "":
		return
	}
	src := b.src[:b.end]
	n.Span.Start = skipProperties(src, n.Span.Start)
	switch n.Style {
	case Single, Double:
		n.Span.End = closingQuote(src, n.Span.Start)
		align(n, src[:max(n.Span.End-1, n.Span.Start)], min(n.Span.Start+1, n.Span.End))
	case Block:
		n.Span.End = min(n.Span.Start+1, len(src))
		n.Span.End = max(n.Span.End, align(n, src, text.NextLine(src, n.Span.Start)))
	default:
		n.Span.End = max(n.Span.Start, align(n, src, n.Span.Start))
	}
}

// skipProperties passes the anchor and the tag that may be before a scalar.
func skipProperties(src string, at int) int {
	for at < len(src) && (src[at] == '&' || src[at] == '!') {
		n := strings.IndexAny(src[at:], " \t\r\n")
		if n < 0 {
			break
		}
		at = text.Trim(src, text.Span{Start: at + n, End: len(src)}).Start
	}
	return at
}

// closingQuote returns the offset just after the quoted scalar that opens at start.
func closingQuote(src string, start int) int {
	for at := start + 1; at < len(src); at++ {
		switch {
		case src[start] == '"' && src[at] == '\\', src[start] == '\'' && strings.HasPrefix(src[at:], "''"):
			at++
		case src[at] == src[start]:
			return at + 1
		}
	}
	return len(src)
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// align walks the decoded text of n and its source together, anchoring them wherever they fall out of step.
// They differ only by escapes and white space. It returns the offset after the last visible character, or 0.
func align(n *Node, src string, at int) (end int) {
	last := n.firstAnchor()
	for i := 0; i < len(n.Text) && at < len(src); {
		if at-i != last.source-last.text {
			last = anchor{i, at}
			n.anchors = append(n.anchors, last)
		}
		decoded, written := 1, 1
		switch {
		case n.Style == Double && src[at] == '\\':
			if written = escapeLength(src[at:]); written == 1 {
				decoded = 0 // it joins two lines
			} else {
				_, decoded = utf8.DecodeRuneInString(n.Text[i:])
			}
		case n.Style == Single && src[at] == '\'' && n.Text[i] == '\'':
			written = 2
		case src[at] == n.Text[i], src[at] == '\n' && n.Text[i] == ' ':
			if !isBlank(src[at]) {
				end = at + 1
			}
		case isBlank(src[at]) || !isBlank(n.Text[i]):
			decoded = 0
		default:
			written = 0
		}
		i, at = i+decoded, min(at+written, len(src))
	}
	if n.Style != Block && at-len(n.Text) != last.source-last.text {
		n.anchors = append(n.anchors, anchor{len(n.Text), at})
	}
	return end
}

func escapeLength(s string) int {
	if len(s) < 2 {
		return 1
	}
	switch s[1] {
	case '\r', '\n':
		return 1
	case 'x':
		return 4
	case 'u':
		return 6
	case 'U':
		return 10
	}
	return 2
}
