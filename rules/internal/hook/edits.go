package hook

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
)

// rearranger moves parts of a JSON file. It keeps their text, and lays them out like what they replace.
type rearranger struct{ src string }

// rearrangerFor reports false for a file whose parts were found by guessing, or have comments between them.
func rearrangerFor(doc *tree.Doc) (r rearranger, ok bool) {
	return rearranger{doc.Source}, len(doc.Errors) == 0
}

// slot is the layout of a place among the items of a collection.
type slot struct {
	lead string // the line break and indentation before each item; "" when they share a line
	step string // one more level of indentation
}

// leadOf returns the line break and indentation before a node that opens its line, or "".
func (r rearranger) leadOf(n *tree.Node) string {
	start := n.Whole().Start
	before := strings.TrimRight(r.src[:start], " \t")
	if rest, ok := strings.CutSuffix(before, "\n"); ok {
		return r.src[len(strings.TrimSuffix(rest, "\r")):start]
	}
	return ""
}

func (r rearranger) slotOf(n *tree.Node) slot {
	s := slot{lead: r.leadOf(n), step: "  "}
	if outer := r.leadOf(n.Parent); strings.HasSuffix(s.lead, "\t") {
		s.step = "\t"
	} else if step, ok := strings.CutPrefix(indentIn(s.lead), indentIn(outer)); ok && step == "    " {
		s.step = step
	}
	return s
}

func indentIn(lead string) string { return strings.TrimLeft(lead, "\r\n") }

func (s slot) deeper() slot {
	if s.lead != "" {
		s.lead += s.step
	}
	return s
}

func (s slot) join(items []string) string {
	if s.lead == "" {
		return strings.Join(items, ", ")
	}
	return strings.Join(items, ","+s.lead)
}

// enclose writes a collection for this slot, from items that were written for the deeper one.
func (s slot) enclose(opening, closing string, items ...string) string {
	return opening + s.deeper().lead + s.deeper().join(items) + s.lead + closing
}

// moved returns the text of nodes, with their keys, indented for another slot.
func (r rearranger) moved(to slot, nodes ...*tree.Node) []string {
	items := make([]string, len(nodes))
	for i, n := range nodes {
		items[i] = n.Whole().In(r.src)
		if from := r.leadOf(n); from != "" && to.lead != "" {
			items[i] = strings.ReplaceAll(items[i], from, to.lead)
		}
	}
	return items
}

// without writes an object for a slot, leaving one member out.
func (r rearranger) without(object, member *tree.Node, to slot) string {
	rest := slices.DeleteFunc(slices.Clone(object.Items), func(m *tree.Node) bool { return m == member })
	if r.leadOf(object.Items[0]) == "" {
		to.lead = ""
	}
	return to.enclose("{", "}", r.moved(to.deeper(), rest...)...)
}

// grouped writes a handler as the only one of a group. matcher is JSON or ""; drop is a member to leave out, or nil.
func (r rearranger) grouped(handler, drop *tree.Node, matcher string, to slot) string {
	if r.leadOf(handler.Items[0]) == "" {
		to.lead = ""
	}
	members := []string{to.deeper().enclose(`"hooks": [`, "]", r.without(handler, drop, to.deeper().deeper()))}
	if matcher != "" {
		members = slices.Insert(members, 0, `"matcher": `+matcher)
	}
	return to.enclose("{", "}", members...)
}

// removeItems returns the edits that delete some items of one collection, given in order.
func removeItems(nodes []*tree.Node) (edits []text.Edit) {
	if len(nodes) == 0 {
		return nil
	}
	parent := nodes[0].Parent
	kept := len(parent.Items)
	for len(nodes) > 0 && nodes[len(nodes)-1] == parent.Items[kept-1] {
		nodes, kept = nodes[:len(nodes)-1], kept-1
	}
	if kept == 0 {
		return []text.Edit{{Span: text.Span{Start: parent.Span.Start + 1, End: parent.Span.End - 1}}}
	}
	for _, n := range nodes {
		edits = append(edits, text.Edit{Span: text.Span{Start: n.Whole().Start, End: parent.Items[n.Index()+1].Whole().Start}})
	}
	if kept < len(parent.Items) {
		edits = append(edits, text.Edit{Span: text.Span{Start: parent.Items[kept-1].Span.End, End: parent.Items[len(parent.Items)-1].Span.End}})
	}
	return edits
}
