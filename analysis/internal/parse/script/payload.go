package script

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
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
	if m.noteField(from, at, isSent).Tested = false; !isSent && !m.isForgiven(from.path) {
		return null
	}
	return value{{kind: kindField, origin: from}}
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

// quotedKey finds the key in a pattern that picks a field out of JSON text, such as "command" *: *"[^"]*".
var quotedKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(\w+)\\?"`) })

// pick returns the field that a pattern picks out of the payload's text, or nil if it is no such pattern.
func (m *machine) pick(pattern *thing) value {
	at := quotedKey().FindStringSubmatchIndex(pattern.text)
	if at == nil || pattern.kind != kindText {
		if strings.Contains(pattern.text, `"`) || slices.ContainsFunc(m.allKeys(), func(key string) bool { return strings.Contains(pattern.text, key) }) {
			m.trace.Incomplete = true
			return unknown
		}
		return nil
	}
	key := pattern.text[at[2]:at[3]]
	from := origin{in: model.InPayload, path: below(anywhere, key)}
	for _, parent := range []string{antigravity.ToolArgsField, "toolCall", ""} {
		if slices.Contains(m.keysAt(parent), key) {
			from.path = below(parent, key)
		}
	}
	if !strings.Contains(pattern.text[at[1]:], ":") && strings.HasPrefix(from.path, anywhere) { // it may be a value
		m.trace.Incomplete = true
		return unknown
	}
	return m.field(from, pattern.placeOf(text.Span{Start: at[2], End: at[3]}, m.caller)).each(func(t *thing) value {
		if t.kind == kindNull {
			return value{plain("")}
		}
		return value{altered(t)}
	})
}

func (h *handler) allKeys() []string {
	return slices.DeleteFunc(slices.Concat(h.keysAt(""), h.keysAt(antigravity.ToolArgsField)), func(key string) bool { return key == strings.ToLower(key) })
}

// choices returns all the values that a field can have, or false if they are not a fixed set.
func (h *handler) choices(from origin) ([]string, bool) {
	if from.in != model.InPayload || from.altered || from.encoded {
		return nil, false
	}
	switch from.path {
	case antigravity.ToolNameField:
		return h.tools, true
	case "terminationReason":
		return antigravity.TerminationReasons, h.Event == antigravity.Stop
	case "hookEventName":
		return []string{h.Event.Name}, true
	}
	return nil, false
}

// compareField notes a comparison of a field, and decides it if the field has a fixed set of values.
func (m *machine) compareField(subject, fixed *thing, how model.TestKind, anyCase bool) value {
	if subject.kind != kindField {
		m.noteComparison(subject, fixed, how)
		return boolean(how != model.Equals || fixed.text != "" || m.mayBe(subject, false), true)
	} else if how == model.Equals && (fixed.text == "" || fixed.text == "null" || fixed.text == "{}") {
		return boolean(m.mayBeEmpty(subject), true)
	} else if subject.isWhole() && subject.origin.encoded && m.pick(fixed) != nil {
		return either
	}
	test := m.noteComparison(subject, fixed, how)
	choices, isClosed := m.choices(subject.origin)
	if !isClosed || test == nil || fixed.kind != kindText {
		return either
	}
	mayFail := subject.origin.path == antigravity.ToolNameField && m.admitsOthers
	test.Closed, test.Matches = true, nil
	m.spend(len(choices) / 4)
	for _, choice := range choices {
		holds, fails := m.truth(passes(choice, fixed.text, how, anyCase || subject.origin.folded))
		if mayFail = mayFail || fails; holds {
			test.Matches = append(test.Matches, choice)
		}
	}
	if subject.origin.path == antigravity.ToolNameField && len(test.Matches) == 0 && m.mayNameTool(fixed.text, how) {
		test.Matches = []string{fixed.text}
	}
	return boolean(len(test.Matches) > 0 || m.forgiven[subject.origin.path], mayFail || len(test.Matches) == 0)
}

// mayNameTool reports whether a test may be for a tool that is not in the catalogue: an MCP server's, or one that the matcher names.
func (h *handler) mayNameTool(word string, how model.TestKind) bool {
	if antigravity.ForeignToolNamed(word) != nil || strings.Contains(word, "mcp__") {
		return false
	} else if h.Matcher != nil && strings.Contains(h.Matcher.Node.Text, word) {
		return true
	}
	return h.admitsOthers && (strings.Contains(word, "mcp") || how != model.Equals && how != model.MatchesRE)
}
