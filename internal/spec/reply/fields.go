package reply

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// checkSchema reports whether every field is known and of the right type.
func (d *decoder) checkSchema(root *tree.Node) bool {
	before := len(d.Faults)
	var unknown []tree.SchemaError
	for _, p := range tree.Check(root, d.contract.Reply) {
		switch {
		case p.Kind == tree.UnknownKey:
			unknown = append(unknown, p)
		case p.Kind == tree.RepeatedKey:
			d.refuse(UnknownField, "repeated", "gives "+text.Quote(p.Node.Name())+" twice in its reply", "give each field once")
		case p.Node == root:
			d.refuse(WrongType, "", "prints "+root.Kind.String()+" in place of a JSON object", "print an object such as "+d.contract.Example+", or nothing")
		default:
			d.refuseType(p)
		}
	}
	if len(unknown) > 0 {
		d.refuseUnknown(unknown)
	}
	return len(d.Faults) == before
}

func (d *decoder) refuseType(p tree.SchemaError) {
	name, what := p.Node.Name(), text.Quote(p.Node.Name())
	if p.Node.Key == nil {
		name = p.Node.Parent.Name()
		what = "an item of " + text.Quote(name)
	}
	help := "make it " + p.Schema.Expected()
	if len(p.Schema.Fields) > 0 {
		help += ", as in " + keyOf(p.Node) + exampleOf(p.Schema)
	}
	d.refuse(WrongType, name, fmt.Sprintf("gives %s as %s, not %s", what, p.Node.Kind, p.Schema.Expected()), help)
}

// exampleOf writes the smallest value of a schema whose first field is the one that matters.
func exampleOf(schema *tree.Schema) string {
	if len(schema.Fields) == 0 {
		return `"..."`
	}
	return "{" + tree.QuoteJSON(schema.Fields[0].Name) + ": " + exampleOf(schema.Fields[0].Schema) + "}"
}

// refuseUnknown makes one fault of all unknown fields: they come together, from one foreign template.
func (d *decoder) refuseUnknown(problems []tree.SchemaError) {
	const mostNamed = 4
	first := problems[0]
	var names []string
	help := ""
	for _, p := range problems {
		if p.Schema == first.Schema && len(names) < mostNamed && !slices.Contains(names, p.Node.Name()) {
			names = append(names, p.Node.Name())
			if help == "" && (p.Help != "" || p.Suggestion != "") {
				help = p.Advice()
			}
		}
	}
	switch {
	case first.Node.Parent.Get("transcriptPath") != nil:
		help = "print " + d.contract.Example + " or nothing instead"
	case help == "" && len(first.Schema.FieldNames()) == 0:
		help = "print {} or nothing"
	case help == "":
		help = "leave out all but " + text.QuoteList(first.Schema.FieldNames(), "and")
	}
	fact := "replies with the unknown field "
	if len(names) > 1 {
		fact = "replies with unknown fields "
	}
	fact += text.QuoteList(names, "and")
	if object := first.Node.Parent; object.Key != nil {
		fact += " in " + text.Quote(object.Name())
	} else if object.Parent != nil {
		fact += " in an injected step"
	}
	d.refuse(UnknownField, "", fact, help)
}

func (d *decoder) readDecision(root *tree.Node, fits bool) {
	get := func(name string) *tree.Node { return member(root, d.contract.Reply, name) }
	word := get(d.contract.Decides).Str()
	d.Reason = cmp.Or(get("reason").Str(), get("denyReason").Str())
	d.Overwrite, _ = get("overwrite").Value().(map[string]any)
	switch {
	case d.isDecision(word):
		d.Decision, d.Intent = word, word
	case word != "":
		d.unknownDecision(word)
	case d.event == antigravity.PreToolUse && fits:
		d.undecided(root, get("allowTool"), get("denyReason"))
	}
	if foreign := d.meaning(foreignWord(root)); foreign != "" && !fits {
		d.Intent = foreign
	}
}

// foreignWord returns the decision in a reply that was written for Claude Code, Gemini CLI or Cursor.
func foreignWord(root *tree.Node) string {
	if goesOn, ok := root.Get("continue").Boolean(); ok && !goesOn {
		return "block"
	}
	return cmp.Or(root.Get("hookSpecificOutput").Get("permissionDecision").Str(), root.Get("permissionDecision").Str(), root.Get("permission").Str())
}

func (d *decoder) decisions() []string {
	return (&tree.Schema{Enum: d.contract.Decisions}).EnumValues()
}

func (d *decoder) isDecision(word string) bool { return slices.Contains(d.decisions(), word) }

// meaning returns the decision that a word stands for, or "".
func (d *decoder) meaning(word string) string {
	if word == "" {
		return ""
	}
	if suggestion := d.event.ForeignDecision(strings.ToLower(word)); d.isDecision(suggestion) {
		return suggestion
	}
	if d.isDecision(word) {
		return word
	}
	suggestion, _ := text.Nearest(word, d.decisions())
	return suggestion
}

func (d *decoder) unknownDecision(word string) {
	suggestion := d.meaning(word)
	d.Intent = cmp.Or(suggestion, d.Intent)
	help := "use " + text.QuoteList(d.decisions(), "or")
	if suggestion != "" {
		help = "Antigravity's word for this is " + text.Quote(suggestion)
	}
	fact := fmt.Sprintf("answers %s, which is not a %s of %s", text.Quote(word), d.contract.Decides, d.event.Name)
	switch {
	case d.event == antigravity.PreToolUse:
		d.add(Fault{UnknownDecision, suggestion, fact, tree.Consequence{Level: tree.Error, Text: "the tool call fails"}, help, true})
	case d.event != antigravity.Stop:
		d.add(Fault{UnknownDecision, suggestion, fact, tree.Consequence{Level: tree.Warning, Text: "it presumably changes nothing"}, help, false})
	case suggestion == antigravity.Continue: // any other word is a fair way to let the agent stop
		fact = "answers " + text.Quote(word) + ` where only "continue" acts`
		d.add(Fault{UnknownDecision, suggestion, fact, tree.Consequence{Level: tree.Warning, Text: "the agent stops all the same"}, help, false})
	}
}

// undecided handles a PreToolUse reply without a decision, which the two deprecated fields may stand in for.
func (d *decoder) undecided(root, allowTool, denyReason *tree.Node) {
	if old := cmp.Or(allowTool, denyReason); old != nil {
		if d.Decision = antigravity.Deny; allowTool.True() {
			d.Decision = antigravity.Allow
		}
		d.Intent = d.Decision
		d.add(Fault{
			Kind: Deprecated, Key: "decision", Fact: "decides with the deprecated " + text.Quote(old.Name()),
			Consequence: tree.Consequence{Level: tree.Note}, Help: `use "decision" and "reason"`,
		})
		return
	}
	key, fact := "", `replies without a "decision"`
	if len(root.Items) == 0 {
		fact = `replies {}, which has no "decision"`
	} else if root.Get("decision") != nil {
		key, fact = "empty", `replies with an empty "decision"`
	}
	d.add(Fault{
		Kind: MissingDecision, Key: key, Fact: fact, Consequence: tree.Consequence{Level: tree.Error, Text: "Antigravity denies the tool call"},
		Help: `print {"decision": "ask"}, or nothing at all, to leave the call to the normal permission check`, Refused: true,
	})
}

func (d *decoder) readSteps(root *tree.Node) {
	schema := antigravity.InjectedStep(d.version)
	for _, step := range member(root, d.contract.Reply, "injectSteps").Elements() {
		var given []*tree.Node
		for _, m := range step.Members() {
			if !m.Is(tree.Null) {
				given = append(given, m)
			}
		}
		switch {
		case !step.Is(tree.Object) || slices.ContainsFunc(given, func(m *tree.Node) bool { return schema.Field(m.Name()) == nil }):
			// checkSchema has refused it.
		case len(given) == 0:
			d.abort("empty", "injects an empty step", "leave it out of injectSteps")
		case len(given) > 1:
			fact := "puts " + text.QuoteList([]string{given[0].Name(), given[1].Name()}, "and") + " in one injected step"
			d.refuse(UnknownField, "step", fact, "give each its own element of injectSteps")
		default:
			d.readStep(schema.Field(given[0].Name()), given[0])
		}
	}
}

func (d *decoder) readStep(field *tree.Field, value *tree.Node) {
	switch {
	case field.Name == "toolCall":
		d.abort(field.Name, `injects a "toolCall" step`, `injectSteps takes only messages: ask for the call in a "systemMessage" or "userMessage" step`)
		return
	case field.Name == "ephemeralMessage" && antigravity.DeprecatesEphemeral(d.version):
		d.add(Fault{
			Kind: Deprecated, Key: field.Name, Fact: `injects an "ephemeralMessage", which is deprecated`,
			Consequence: tree.Consequence{Level: tree.Note}, Help: `use {"systemMessage": {"systemMessage": "..."}}, which stays in the conversation`,
		})
	case len(field.Schema.Fields) > 0:
		value = member(value, field.Schema, field.Schema.Fields[0].Name)
	}
	d.Steps = append(d.Steps, Step{field.Name, value.Str()})
}

func (d *decoder) abort(key, fact, help string) {
	d.add(Fault{AbortingStep, key, fact, tree.Consequence{Level: tree.Error, Text: "Antigravity aborts the turn"}, help, true})
}

// keyOf returns what is before a member's value, without which a nested example would look like the mistake.
func keyOf(n *tree.Node) string {
	if n.Key == nil {
		return ""
	}
	return text.Quote(n.Name()) + ": "
}

// checkEffects finds fields of a valid reply that change nothing. Both are users' reports.
func (d *decoder) checkEffects(root *tree.Node) {
	if call := member(root, d.contract.Reply, "overwrite"); call.Get("args").Is(tree.Object) || call.Get("toolCall").Is(tree.Object) {
		d.add(Fault{
			Kind: Ineffective, Key: "overwrite", Fact: `puts a whole tool call in "overwrite"`,
			Consequence: tree.Consequence{Level: tree.Warning, Text: "the arguments stay as they were"},
			Help:        `give only the arguments to replace, as in {"overwrite": {"CommandLine": "..."}}`,
		})
	}
	overrides := len(member(root, d.contract.Reply, "permissionOverrides").Elements()) > 0
	if d.NamesGrants = overrides && d.Decision == antigravity.DenyUnlessPrior; overrides && !d.NamesGrants {
		d.add(Fault{
			Kind: Ineffective, Key: "permissionOverrides", Fact: `replies with "permissionOverrides", which grants nothing`,
			Consequence: tree.Consequence{Level: tree.Note},
			Help:        `to spare the user the prompt, answer "auto_approve", or add an allow rule to the permissions`,
		})
	}
}

// Misnamed is the fault of an "overwrite" that calls an argument by another name. Only a caller that knows the tool can find it.
func Misnamed(written, right string) Fault {
	return Fault{
		Kind: Ineffective, Key: "overwrite", Fact: "overwrites " + text.Quote(written) + ", which is no argument of the tool",
		Consequence: tree.Consequence{Level: tree.Warning, Text: "the call runs as it was"},
		Help:        "overwrite " + text.Quote(right),
	}
}
