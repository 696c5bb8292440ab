package instructions

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

var ruleTriggerMissing = &lint.Rule{
	Name:     "rule-trigger-missing",
	Summary:  "rule has no trigger, so it is discarded",
	Severity: lint.Error,
	Kinds:    model.KindRule,
	Run:      checkTrigger,
}

func checkTrigger(p *lint.Pass) {
	root := p.Tree()
	trigger := root.Get("trigger")
	isExplained := slices.ContainsFunc(p.SchemaErrors, func(problem tree.SchemaError) bool { return problem.Suggestion == "trigger" || problem.Node == root })
	if trigger != nil && !trigger.Is(tree.Null) || p.Doc.Broken() && !onlyLacksQuotes(p) || isExplained ||
		p.Frontmatter.State == model.UnclosedFrontmatter {
		return
	}
	p.Report(missingTrigger(p, trigger))
}

// missingTrigger describes a rule whose trigger is nil or null.
func missingTrigger(p *lint.Pass, trigger *tree.Node) lint.Finding {
	suggestion, source := intendedTrigger(p)
	line, triggers := text.Quote("trigger: "+suggestion), "the triggers are "+text.List(triggerSchema().EnumValues(), "and")
	f := lint.Finding{
		Span:    p.Frontmatter.Opening,
		Message: `the rule has no "trigger", so Antigravity discards it`,
		Help:    "add " + line + "; " + triggers,
		Fixes:   shared.AddKeys(p, "Add "+line, "trigger", suggestion),
	}
	paths := foreignGlobs(p)
	if at := cmp.Or(trigger, p.Tree().Get("alwaysApply"), paths); at != nil {
		f.Span = at.Key.Inner()
	}
	switch {
	case suggestion == "": // a guess could turn on a rule that is meant to be off
		f.Help, f.Fixes = text.Quote(source.Name())+" does not take its place; "+triggers, nil
	case trigger != nil:
		f.Fixes[0].Edits = []text.Edit{trigger.Set(suggestion)}
	case paths != nil && suggestion == antigravity.OnGlob:
		f.Help = text.Quote(paths.Name()) + ` is another tool's: write "trigger: glob", and its patterns as one string under "globs"`
		f.Fixes = shared.AddKeys(p, `Add "trigger: glob" and "globs"`, "trigger", suggestion, "globs", joinedGlobs(paths))
	case source != nil:
		f.Message = "the rule has " + text.Quote(source.Name()) + ` but no "trigger", so Antigravity discards it`
		f.Help = "write " + line + " instead"
		if text.Fold(source.Name()) == "alwaysapply" {
			f.Help = "that key is Cursor's; " + f.Help
		}
	case p.Frontmatter.State == model.NoFrontmatter:
		f.Message = `the rule has no frontmatter with a "trigger", so Antigravity discards it`
		if name := filepath.Base(p.Path); strings.EqualFold(name, "AGENTS.md") || strings.EqualFold(name, "GEMINI.md") {
			f.Help += "; only " + strings.ToUpper(strings.TrimSuffix(name, ".md")) + ".md, in capitals, needs none"
		}
	}
	return f
}

// onlyLacksQuotes reports whether every key was read in spite of the syntax errors.
func onlyLacksQuotes(p *lint.Pass) bool {
	return !slices.ContainsFunc(p.Doc.Errors, func(e tree.SyntaxError) bool { return e.Repair == nil || e.Repair.Edits[0].Span.Len() == 0 })
}

// foreignGlobs returns the patterns of a rule written for Claude Code, Copilot or Kiro.
func foreignGlobs(p *lint.Pass) *tree.Node {
	if paths := cmp.Or(p.Tree().Get("paths"), p.Tree().Get("applyTo"), p.Tree().Get("fileMatchPattern")); p.Rule().Globs == nil && joinedGlobs(paths) != "" {
		return paths
	}
	return nil
}

// joinedGlobs writes a string or a list of patterns as one string.
func joinedGlobs(globs *tree.Node) string {
	var all []string
	for _, item := range append([]*tree.Node{globs}, globs.Elements()...) {
		if item.Str() != "" {
			all = append(all, item.Str())
		}
	}
	return strings.Join(all, ", ")
}

var ruleTriggerIncomplete = &lint.Rule{
	Name:     "rule-trigger-incomplete",
	Summary:  "rule lacks the globs or the description that its trigger needs",
	Severity: lint.Warning,
	Kinds:    model.KindRule,
	Run:      checkTriggerNeeds,
}

func checkTriggerNeeds(p *lint.Pass) {
	rule, root := p.Rule(), p.Tree()
	lacks := func(value *tree.Node, key string) bool {
		isMisspelt := slices.ContainsFunc(p.SchemaErrors, func(problem tree.SchemaError) bool { return problem.Suggestion == key })
		return !isMisspelt && (value == nil || value.Is(tree.Null|tree.String) && strings.Trim(value.Str(), ", \t\r\n") == "")
	}
	var f lint.Finding
	switch {
	case p.Doc.Broken():
		return
	case rule.Trigger == antigravity.OnGlob && lacks(rule.Globs, "globs"):
		f.Message, f.Help = `a "glob" rule has no "globs", so it matches no file`, `add the patterns as one string, such as globs: "**/*.go, go.mod"`
		if paths := foreignGlobs(p); paths != nil {
			f.Fixes = lint.UnsafeFix("Change "+text.Quote(paths.Name())+` to "globs"`, paths.Key.Set("globs"))
		}
	case rule.Trigger == antigravity.ModelDecision && lacks(root.Get("description"), "description"):
		f.Message = `a "model_decision" rule has no "description", so the agent cannot tell when it applies`
		f.Help = "add a description that says when the rule applies"
	default:
		return
	}
	f.Span = root.Get("trigger").Inner()
	p.Report(f)
}

var ruleGlobsInvalid = &lint.Rule{
	Name:     "rule-globs-invalid",
	Summary:  "rule's globs are a list, or hold a pattern that cannot match",
	Severity: lint.Error,
	Kinds:    model.KindRule,
	Run:      checkRuleGlobs,
}

func checkRuleGlobs(p *lint.Pass) {
	rule := p.Rule()
	if globs := rule.Globs; globs.Is(tree.Array) {
		f := lint.Finding{
			Span:    globs.Head(),
			Message: text.Quote(globs.Name()) + " must be one string, not a list, so Antigravity discards the rule",
			Help:    "join the patterns with commas",
		}
		if !slices.ContainsFunc(globs.Items, func(item *tree.Node) bool { return !item.IsText() }) {
			f.Fixes = replaceValue(p, "Join them into one string", globs, tree.QuoteJSON(joinedGlobs(globs)))
		}
		p.Report(f)
	}
	if rule.Trigger != antigravity.OnGlob {
		return // the patterns are not used
	}
	const mostReported = 100
	for _, pattern := range rule.Patterns[:min(len(rule.Patterns), mostReported)] {
		if f := patternFinding(rule.Globs, pattern); f.Message != "" {
			f.Severity, f.Span = lint.Warning, rule.Globs.Sub(pattern.In.Start, pattern.In.End)
			if p.Report(f); pattern.Invalid {
				return // its closing bracket is probably in a later one
			}
		}
	}
}

// replaceValue returns the fix that puts YAML for a member's value. It is unsafe where a comment would be lost.
func replaceValue(p *lint.Pass, title string, member *tree.Node, yaml string) []lint.Fix {
	span := text.Span{Start: member.Key.Span.End, End: member.Span.End}
	if member.Style == tree.Alias || span.Len() < 0 {
		return nil
	}
	return []lint.Fix{{Title: title, Safe: !strings.Contains(span.In(p.Text), "#"), Edits: []text.Edit{{Span: span, New: ": " + yaml}}}}
}

func patternFinding(globs *tree.Node, pattern model.Pattern) (f lint.Finding) {
	quoted := text.Quote(pattern.Text)
	rewrite := func(title string, safe bool, patterns []string) []lint.Fix {
		return []lint.Fix{{Title: title, Safe: safe, Edits: []text.Edit{globs.Replace(pattern.In.Start, pattern.In.End, strings.Join(patterns, ", "))}}}
	}
	words := strings.FieldsFunc(pattern.Text, func(r rune) bool { return strings.ContainsRune(" ;|\r\n", r) })
	switch {
	case pattern.Invalid:
		f.Message, f.Help = quoted+" has a bracket or a brace that is not closed, so it matches no file", "write bare patterns, separated by commas"
	case pattern.Split:
		f.Message, f.Help = "Antigravity splits "+quoted+" at its commas, which leaves broken patterns", "write each alternative as a pattern of its own"
		if len(pattern.Expanded) > 0 {
			f.Fixes = rewrite("Write out the alternatives", true, pattern.Expanded)
		}
	case len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(word, "*") }):
		f.Message, f.Help = quoted+" is read as one pattern, since only a comma separates two", "put commas between the patterns"
		f.Fixes = rewrite("Separate them with commas", false, words)
	}
	return f
}

func triggerSchema() *tree.Schema { return antigravity.RuleFormat.Schema.Field("trigger").Schema }

// intendedTrigger reads a rule's other keys as the tool that they come from would. source is the key that decides, if one does.
// The trigger is "" when that key asks for something that no trigger is known to give.
func intendedTrigger(p *lint.Pass) (trigger string, source *tree.Node) {
	root := p.Tree()
	if off := memberNamed(root, "enabled", "active"); isWord(off, "false") {
		return "", off
	} else if off := memberNamed(root, "disabled"); isWord(off, "true") {
		return "", off
	}
	if mode := memberNamed(root, "activation", "activationmode", "activationtype", "triggertype", "inclusion"); mode != nil {
		return triggerCalled(mode.Str()), mode
	}
	for _, key := range []string{"type", "mode", "apply", "when"} { // these often mean something else
		if mode := root.Get(key); triggerCalled(mode.Str()) != "" {
			return triggerCalled(mode.Str()), mode
		}
	}
	always, description := memberNamed(root, "alwaysapply"), strings.ToLower(root.Get("description").Str())
	switch {
	case isWord(always, "true"):
	case joinedGlobs(p.Rule().Globs) != "" || foreignGlobs(p) != nil:
		return antigravity.OnGlob, always
	case always != nil && description != "", isCondition(description):
		return antigravity.ModelDecision, always
	case always != nil:
		return antigravity.Manual, always
	}
	return antigravity.AlwaysOn, always
}

func memberNamed(object *tree.Node, folded ...string) *tree.Node {
	if i := slices.IndexFunc(object.Members(), func(m *tree.Node) bool { return slices.Contains(folded, text.Fold(m.Name())) }); i >= 0 {
		return object.Items[i]
	}
	return nil
}

func isWord(n *tree.Node, word string) bool { return n != nil && strings.EqualFold(n.Text, word) }

// triggerCalled returns the trigger that a word such as "Always On" or "agent_requested" stands for, or "".
func triggerCalled(word string) string {
	for _, trigger := range triggerSchema().EnumValues() {
		if text.Fold(trigger) == text.Fold(word) {
			return trigger
		}
	}
	for _, mistake := range triggerSchema().Mistakes {
		if text.Fold(mistake.Written) == text.Fold(word) {
			return mistake.Suggestion
		}
	}
	return ""
}

func isCondition(description string) bool {
	return slices.ContainsFunc([]string{"when ", "use when ", "apply when ", "only when "}, func(opening string) bool { return strings.HasPrefix(description, opening) })
}
