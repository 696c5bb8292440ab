package script

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// What a script finds when it searches the payload's text, or compares one of its fields.

// quotedKey finds the key in a pattern that picks a field out of JSON text, such as "command" *: *"[^"]*".
var quotedKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(\w+)\\?"`) })

// pick returns the field that a pattern picks out of the payload's text, or nil if it is no such pattern.
func (m *machine) pick(pattern *thing) value {
	at := quotedKey().FindStringSubmatchIndex(pattern.text)
	if at == nil || pattern.kind != kindText || strings.Contains(pattern.text, "|") && quotedKey().MatchString(pattern.text[at[1]:]) {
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

// search says whether a pattern that names a key is found in the payload's text. It returns nil for any other pattern.
func (m *machine) search(whole, pattern *thing) value {
	key := strings.Trim(pattern.text, `*\": `)
	if whole.origin.path == "" && (slices.Contains(m.allKeys(), key) && m.sentAt(key).certain || strings.Contains(key, "_") && !strings.Contains(key, " ") && antigravity.FieldsFor(key) != nil) {
		start := strings.Index(pattern.text, key)
		return m.hasField(whole, pattern.cut(text.Span{Start: start, End: start + len(key)}))
	}
	picked := m.pick(pattern)
	if picked == nil {
		return nil
	}
	return boolean(!picked.has(kindText), true)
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
	switch {
	case subject.kind != kindField:
		m.noteComparison(subject, fixed, how)
		return boolean(how != model.Equals || fixed.text != "" || m.mayBe(subject, false), true)
	case how == model.Equals && (fixed.text == "" || fixed.text == "null" || fixed.text == "{}"):
		return boolean(m.mayBeEmpty(subject), true)
	case subject.isWhole() && subject.origin.encoded:
		if found := m.search(subject, fixed); found != nil {
			return found
		}
	}
	test := m.noteComparison(subject, fixed, how)
	choices, isClosed := m.choices(subject.origin)
	if !isClosed || test == nil || fixed.kind != kindText {
		return either
	}
	return m.decide(test, fixed.text, choices, anyCase || subject.origin.folded)
}

// decide says which of a field's possible values pass a test.
func (m *machine) decide(test *model.ValueTest, pattern string, choices []string, anyCase bool) value {
	isTool := test.Path == antigravity.ToolNameField
	mayFail := isTool && m.admitsOthers
	test.Closed, test.Matches = true, nil
	m.spend(len(choices) / 4)
	for _, choice := range choices {
		holds, fails := m.truth(passes(choice, pattern, test.How, anyCase))
		if mayFail = mayFail || fails; holds {
			test.Matches = append(test.Matches, choice)
		}
	}
	if isTool && len(test.Matches) == 0 && m.mayNameTool(pattern, test.How) {
		test.Matches = []string{pattern}
	}
	return boolean(len(test.Matches) > 0 || m.forgiven[test.Path], mayFail || len(test.Matches) == 0)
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
