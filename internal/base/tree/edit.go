package tree

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
)

// QuoteJSON writes s as a JSON string, which is a YAML string too.
func QuoteJSON(s string) string {
	var out strings.Builder
	_ = output.JSON(&out, s) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

func escapeJSON(s string) string {
	quoted := QuoteJSON(s)
	return quoted[1 : len(quoted)-1]
}

// quoteYAML picks the quotes under which s changes least.
func quoteYAML(s string) string {
	if strings.ContainsAny(s, `"\`) && !strings.ContainsAny(s, "'") && !strings.ContainsFunc(s, unicode.IsControl) {
		return "'" + s + "'"
	}
	return QuoteJSON(s)
}

// ScalarYAML writes s as a YAML string, with quotes unless it is plain words.
func ScalarYAML(s string) string {
	if isPlainText(s) && !strings.ContainsAny(s, ",[]{}") {
		return s
	}
	return quoteYAML(s)
}

// Replace returns the edit that puts s for n.Text[start:end], escaped for the way n is written.
func (n *Node) Replace(start, end int, s string) text.Edit {
	whole := n.Text[:start] + s + n.Text[end:]
	multiline := strings.ContainsAny(s, "\r\n")
	switch {
	case n.Style == JSON && n.Kind != String:
		return text.Edit{Span: n.Span, New: QuoteJSON(whole)}
	case n.Kind != String:
	case n.Style == JSON || n.Style == Double:
		return text.Edit{Span: n.Sub(start, end), New: escapeJSON(s)}
	case n.Style == Single && !multiline:
		return text.Edit{Span: n.Sub(start, end), New: strings.ReplaceAll(s, "'", "''")}
	case n.Style == Block && !multiline, n.Style == Plain && isPlainText(whole) && !strings.ContainsAny(s, ",[]{}"):
		return text.Edit{Span: n.Sub(start, end), New: s}
	}
	if n.Span.Len() == 0 { // an absent YAML value starts right after its colon
		return text.Edit{Span: n.Span, New: " " + ScalarYAML(whole)}
	}
	return text.Edit{Span: n.Span, New: ScalarYAML(whole)}
}

// Set returns the edit that makes the scalar or key n the string s.
func (n *Node) Set(s string) text.Edit { return n.Replace(0, len(n.Text), s) }

// Remove returns the edit that deletes a member or an element, with its comma or its lines.
func (d *Doc) Remove(n *Node) text.Edit {
	span, siblings, i := n.Whole(), n.Parent.Items, n.Index()
	switch {
	case n.Parent.Style == Plain:
		line := text.LineAt(d.Source, span.Start)
		if n.Key != nil && i+1 < len(siblings) && strings.TrimSpace(d.Source[line.Start:span.Start]) != "" {
			span.End = siblings[i+1].Whole().Start // the dash before it stays for the next member
		} else {
			span = text.Span{Start: line.Start, End: text.NextLine(d.Source, span.End)}
		}
	case i+1 < len(siblings):
		span.End = siblings[i+1].Whole().Start
	case i > 0:
		span.Start = siblings[i-1].Whole().End
	default:
		span = text.Span{Start: n.Parent.Span.Start + 1, End: max(n.Parent.Span.End-1, span.End)}
	}
	return text.Edit{Span: span}
}

// Append returns the edit that adds an item, given as source text ("key: value" for a member), at the
// end of a collection, laid out like the item before it.
func (d *Doc) Append(collection *Node, item string) text.Edit {
	if len(collection.Items) == 0 {
		return text.Insert(collection.Span.Start+1, item)
	}
	last := collection.Items[len(collection.Items)-1].Whole()
	before := d.Source[text.LineAt(d.Source, last.Start).Start:last.Start]
	switch {
	case collection.Style == Plain && collection.Kind == Object:
		return text.Insert(text.LineAt(d.Source, last.End).End, text.Newline(d.Source)+strings.Repeat(" ", len(before))+item)
	case collection.Style == Plain:
		return text.Insert(text.LineAt(d.Source, last.End).End, text.Newline(d.Source)+before+item)
	case strings.TrimSpace(before) == "":
		return text.Insert(last.End, ","+text.Newline(d.Source)+before+item)
	}
	return text.Insert(last.End, ", "+item)
}

// Broken reports whether the text could be read only by guessing, so that a fix should not move its parts.
func (d *Doc) Broken() bool { return d.broken }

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

// AppendLines returns the edit that adds a member of several lines to a JSON object, and changes none of its bytes.
// The member is given with "\n" and an indent of two spaces, and gets the line ends and the indent of the file.
func (d *Doc) AppendLines(object *Node, member string) text.Edit {
	newline, outer := text.Newline(d.Source), text.Indent(d.Source, object.Span.Start)
	step, at, before := "  ", object.Span.Start+1, ""
	if n := len(object.Items); n > 0 {
		last := object.Items[n-1].Whole()
		step, at, before = cmp.Or(strings.TrimPrefix(text.Indent(d.Source, last.Start), outer), step), last.End, ","
	}
	added := before
	for line := range strings.SplitSeq(member, "\n") {
		rest := strings.TrimLeft(line, " ")
		added += newline + outer + strings.Repeat(step, 1+(len(line)-len(rest))/2) + rest
	}
	if !strings.Contains(d.Source[at:object.Span.End], "\n") {
		added += newline + outer
	}
	return text.Insert(at, added)
}
