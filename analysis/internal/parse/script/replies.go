package script

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/reply"
)

// printOf says what Antigravity makes of one printed text. It leaves out each fault that an unknown part could explain.
func (m *machine) printOf(o *output) *model.Print {
	t := o.text
	p := &model.Print{Site: o.at.resolve(), Text: strings.TrimSpace(t.text), OnError: o.at.onError || t.at.onError}
	switch {
	case p.Text == hole && t.origin.in == model.InPayload && t.origin.path == "" && t.origin.encoded:
		fault := reply.Decode(`{"transcriptPath": ""}`, m.Event, m.env.Target.Version).Faults[0]
		fault.Fact = "prints its payload as its reply"
		p.Faults = []model.PrintFault{{Fault: fault, Site: p.Site}}
	case t.origin.in == fromProse && strings.HasPrefix(p.Text, hole):
		fault := reply.Decode("text", m.Event, m.env.Target.Version).Faults[0]
		fault.Fact = "prints " + text.Quote(strings.ReplaceAll(t.origin.path, hole, "…")) + ", which is not JSON"
		p.Faults = []model.PrintFault{{Fault: fault, Site: p.Site}}
	case strings.HasPrefix(p.Text, hole):
	case strings.HasPrefix(p.Text, "{'"):
		fault := reply.Decode("{'", m.Event, m.env.Target.Version).Faults[0]
		fault.Fact = "prints an object, but not as JSON"
		p.Faults = []model.PrintFault{{Fault: fault, Site: p.Site}}
	case strings.HasPrefix(p.Text, "{"):
		m.readReply(p, o)
	case strings.Contains(p.Text, `":`): // it may be the rest of a reply that something unknown began
	default:
		shown := strings.NewReplacer(hole, "…", `"`, "'", filepath.ToSlash(m.file.Workspace), "…").Replace(p.Text)
		if faults := reply.Decode(shown, m.Event, m.env.Target.Version).Faults; len(faults) > 0 && faults[0].Kind == reply.StrayText {
			p.Faults = []model.PrintFault{{Fault: faults[0], Site: p.Site}}
		}
	}
	return p
}

func (m *machine) readReply(p *model.Print, o *output) {
	filled, holes := blankHoles(o.text.text)
	doc := tree.ParseJSON(filled)
	if len(doc.Errors) > 0 && strings.Contains(p.Text, hole) {
		return
	}
	place := func(span text.Span) model.Site { return o.text.placeOf(span, o.at).resolve() }
	contract := m.Event.Contract(m.env.Target.Version)
	decision := doc.Root.Get(contract.Decides)
	if word := decision.Str(); word != "" && !strings.Contains(word, hole) {
		p.Decision, p.DecisionSite = word, place(decision.Inner())
	}
	answer := reply.Decode(withNulls(filled, holes), m.Event, m.env.Target.Version)
	p.Intent, p.Reason, p.Injects = answer.Intent, doc.Root.Get("reason").Str(), len(answer.Steps) > 0
	if doc.Root.Get("reason").Is(tree.Array) {
		p.Reason = hole
	}
	for _, fault := range answer.Faults {
		if isExcused(fault, p, doc.Root, len(holes) > 0) {
			continue
		}
		at := place(text.Span{Start: strings.IndexByte(filled, '{'), End: strings.LastIndexByte(filled, '}') + 1})
		if fault.Kind == reply.UnknownDecision && p.Decision != "" {
			at = p.DecisionSite
		} else if key := faultyKey(doc.Root, contract.Reply, fault); key != nil {
			at = place(key.Inner())
		}
		p.Faults = append(p.Faults, model.PrintFault{Fault: fault, Site: at})
	}
	if key, right := m.misnamedArgument(doc.Root.Get("overwrite")); key != nil && answer.Overwrite != nil {
		p.Faults = append(p.Faults, model.PrintFault{Fault: reply.Misnamed(key.Text, right), Site: place(key.Inner())})
	}
}

// misnamedArgument returns the first key of an "overwrite" that is another product's name for an argument, and Antigravity's name.
func (m *machine) misnamedArgument(overwrite *tree.Node) (key *tree.Node, right string) {
	isGiven := func(path string) bool { return overwrite.Get(model.LastKey(path)) != nil }
	for _, member := range overwrite.Members() {
		paths := m.argumentsFor(member.Name())
		// An MCP tool's arguments may have any names, so there the script must be seen to read Antigravity's.
		if len(paths) > 0 && !slices.ContainsFunc(paths, isGiven) && (!m.admitsOthers || slices.ContainsFunc(paths, m.trace.Reads)) {
			return member.Key, model.LastKey(paths[0])
		}
	}
	return nil, ""
}

// withNulls puts a null, which fits every field, for each unknown value.
func withNulls(filled string, holes []int) string {
	edits := make([]text.Edit, len(holes))
	for i, at := range holes {
		edits[i] = text.Edit{Span: text.Span{Start: at, End: at + len(hole)}, New: "null"}
	}
	return text.Apply(filled, edits)
}

func isExcused(fault reply.Fault, p *model.Print, root *tree.Node, hasUnknownValues bool) bool {
	isOpen := strings.Contains(p.Text, unknownKey)
	switch fault.Kind {
	case reply.MissingDecision:
		return isOpen || root.Get("decision") != nil && (hasUnknownValues || strings.Contains(p.Text, `""`))
	case reply.AbortingStep:
		return fault.Key == "empty" && (isOpen || hasUnknownValues)
	case reply.WrongType:
		return strings.Contains(fault.Fact, "null")
	case reply.Deprecated:
		return true // it works, and a probe says so
	}
	return strings.Contains(fault.Fact, hole)
}

// faultyKey returns the key of the member that a fault of the reply's shape is about, or nil.
func faultyKey(root *tree.Node, schema *tree.Schema, fault reply.Fault) *tree.Node {
	if fault.Kind != reply.UnknownField && fault.Kind != reply.WrongType {
		return nil
	}
	for _, e := range tree.Check(root, schema) {
		if e.Node.Key != nil && strings.Contains(fault.Fact, text.Quote(e.Node.Name())) {
			return e.Node.Key
		}
	}
	return nil
}
