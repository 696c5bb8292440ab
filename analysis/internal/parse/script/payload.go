package script

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// What a script gets when it looks into the payload, or into the transcript that the payload names.

// anywhere is the first key of a field that a script picks out of the payload's text, wherever it may lie.
const anywhere = "*"

// sent says what this handler finds at a path of the payload.
type sent struct {
	kind     tree.Kind // 0 when it is not known
	possible bool
	certain  bool
}

func (h *handler) sentAt(path string) sent {
	top, rest, isNested := strings.Cut(path, ".")
	i := slices.IndexFunc(h.payload, func(f antigravity.PayloadField) bool { return f.Name == top })
	switch {
	case path == "":
		return sent{tree.Object, true, true}
	case i < 0:
		return sent{}
	case !isNested:
		return sent{h.payload[i].Kind, true, true}
	case path == antigravity.ToolArgsField:
		return sent{tree.Object, true, true}
	case path == antigravity.ToolNameField || path == "toolCall.id" || path == "workspacePaths.0":
		return sent{tree.String, true, true}
	case top != "toolCall":
		return sent{possible: true}
	}
	if arg, isArg := strings.CutPrefix(rest, "args."); isArg {
		return h.sentArgument(arg)
	}
	return sent{}
}

func (h *handler) sentArgument(path string) sent {
	name, _, isNested := strings.Cut(path, ".")
	s := sent{possible: len(h.arguments) == 0 || name == "toolSummary" || name == "toolAction"}
	if arg, ok := h.arguments[name]; ok {
		if s.possible = true; !isNested {
			s.kind = arg.Kind
		}
	}
	return s
}

func (m *machine) describe(t *thing) sent {
	if t.origin.path == below(antigravity.ToolArgsField, anywhere) { // those that matter are all strings
		return sent{tree.String, true, true}
	}
	if t.origin.in != model.InPayload || t.origin.altered {
		return sent{possible: true}
	}
	return m.sentAt(t.origin.path)
}

func (m *machine) mayBeMissing(t *thing) bool {
	switch t.kind {
	case kindField:
		return !m.describe(t).certain
	case kindText:
		return m.inShell() && t.text == hole
	}
	return t.kind == kindUnknown || t.kind == kindNull || t.kind == kindLibrary
}

// mayBeEmpty reports whether a field may count as false. A session without a workspace is too rare to follow.
func (m *machine) mayBeEmpty(t *thing) bool {
	if t.isWhole() {
		return false
	}
	s := m.describe(t)
	return !s.certain || s.kind == tree.Number || s.kind == tree.Bool || t.origin.path == "error" || t.origin.path == "lastUserInput"
}

func (m *machine) typeOfField(t *thing) string {
	if t.origin.encoded {
		return "string"
	}
	return map[tree.Kind]string{tree.String: "string", tree.Number: "number", tree.Bool: "bool", tree.Array: "list", tree.Object: "object"}[m.describe(t).kind]
}

// field notes a read, and returns what it gives.
func (m *machine) field(from origin, at site) value {
	isSent := from.in == model.InTranscript || m.sentAt(from.path).possible
	m.lastRead = m.noteField(from, at, isSent)
	if m.lastRead.Tested = false; !isSent && !m.isForgiven(from.path) {
		return null
	}
	return value{{kind: kindField, origin: from}}
}

// evalTested evaluates a node of which only the truth or the type is wanted, and notes if it is a bare read of a field.
func (m *machine) evalTested(n *neutral.Node) value {
	m.lastRead = nil
	v := m.eval(n)
	if m.lastRead != nil && (n.Op == neutral.Get || n.Op == neutral.Call) && n.Kid(1) != nil && n.Kid(1).Text == m.lastRead.Key() {
		m.conditions[m.lastRead] = true
	}
	return v
}

// isForgiven reports whether a path is, or lies within, a mistake that an earlier pass found.
func (m *machine) isForgiven(path string) bool {
	for p := range m.forgiven {
		if path == p || strings.HasPrefix(path, p+".") {
			return true
		}
	}
	return false
}

func below(parent, key string) string {
	if parent == "" {
		return key
	}
	return parent + "." + key
}

// spelt returns a key as the payload spells it, in a language where case does not count.
func (m *machine) spelt(parent, key string) string {
	if m.language().IgnoresCase {
		for _, name := range m.keysAt(parent) {
			if strings.EqualFold(name, key) {
				return name
			}
		}
	}
	return key
}

// keysAt returns the keys that an object of the payload may have.
func (h *handler) keysAt(path string) (keys []string) {
	switch path {
	case "":
		for _, f := range h.payload {
			keys = append(keys, f.Name)
		}
	case "toolCall":
		keys = []string{"name", "args", "id"}
	case antigravity.ToolArgsField:
		keys = slices.Sorted(maps.Keys(h.arguments))
	}
	return keys
}

// fieldMember returns nil when the field is no object, so that the key can only be a property.
func (m *machine) fieldMember(t, key *thing) value {
	const deepestPath = 6
	s, from := m.describe(t), t.origin
	_, notIndex := strconv.Atoi(key.text)
	switch {
	case from.encoded || from.altered || strings.Count(from.path, ".") >= deepestPath:
		return nil
	case s.kind == tree.Array && notIndex != nil, s.kind != 0 && s.kind != tree.Array && s.kind != tree.Object:
		return nil
	case s.kind == 0 && m.language().Properties[key.text] != nil && key.text != "name":
		return nil
	case m.added[key.text]:
		return unknown
	}
	from.path = below(from.path, m.spelt(from.path, key.text))
	return m.field(from, key.place(m.caller))
}

func (m *machine) hasField(object, key *thing) value {
	from := object.origin
	from.path = below(from.path, m.spelt(from.path, key.text))
	s := m.sentAt(from.path)
	m.noteField(from, key.place(m.caller), s.possible)
	return boolean(s.possible || m.isForgiven(from.path), !s.certain)
}

// fieldItems returns what a loop over a field, or over something unknown, visits.
func (m *machine) fieldItems(t *thing) *contents {
	switch from := t.origin; {
	case t.kind != kindField:
		return &contents{open: true}
	case from.path == "workspacePaths" && !from.altered:
		from.path += ".0"
		return &contents{items: []value{{{kind: kindField, origin: from}}}}
	case from.in == model.InTranscript:
		return &contents{open: true, items: []value{{t}}}
	}
	return &contents{open: true, items: []value{m.lose([]value{{t}})}}
}

// fieldValues returns the members of an object of the payload, for a script that searches them.
func (m *machine) fieldValues(t *thing) *contents {
	c, from := &contents{open: true}, t.origin
	switch from.path {
	case antigravity.ToolArgsField:
		m.trace.SearchesArguments = true
		c.add(value{{kind: kindField, origin: origin{in: from.in, path: below(from.path, anywhere), altered: true}}})
	case "toolCall":
		c.add(value{{kind: kindField, origin: origin{in: from.in, path: antigravity.ToolArgsField}}})
	default:
		if c.add(unknown); m.Event.Grouped {
			c.items[0] = value{{kind: kindField, origin: origin{in: from.in, path: "toolCall"}}}
		}
	}
	return c
}
