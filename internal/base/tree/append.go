package tree

import (
	"cmp"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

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
