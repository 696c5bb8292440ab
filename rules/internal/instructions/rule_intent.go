package instructions

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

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
