package permission

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

var permissionMalformed = &lint.Rule{
	Name:     "permission-malformed",
	Summary:  "permission rule is not action(target) with a known action",
	Severity: lint.Warning,
	Kinds:    settingsFiles | model.KindSidecar,
	Run: func(p *lint.Pass) {
		for _, rule := range rulesOf(p, p.File) {
			if rule.Invalid() || rule.Target == "" {
				p.Report(malformed(p, rule))
			} else if trimmed := strings.TrimSpace(rule.Text); trimmed != rule.Text {
				p.Report(lint.Finding{
					Severity: lint.Note, Span: rule.Node.Inner(), Message: text.Quote(rule.Text) + " has a space before or after it, so Antigravity may drop it",
					Help: "remove the space", Fixes: rewrite(p, rule, lint.Fix{Title: "Remove the space", Safe: true}, 0, len(rule.Text), trimmed),
				})
			}
		}
	},
}

func malformed(p *lint.Pass, rule *permission.Rule) lint.Finding {
	if piece, cause := rule.InvalidRegex(); piece != "" {
		at := rule.TargetAt + strings.Index(rule.Target, piece)
		return lint.Finding{Span: rule.Node.Sub(at, at+len(piece)), Message: text.Quote(piece) + " is not a valid regular expression, so the rule matches nothing", Help: cause}
	}
	quoted, nameEnd := text.Quote(rule.Text), strings.Index(rule.Text, rule.Name)+len(rule.Name)
	f := lint.Finding{Span: rule.Node.Inner(), Message: quoted + " is not written as action(target), so Antigravity drops it", Help: "write a rule such as command(git status)"}
	switch {
	case rule.Form != permission.NoBrackets && rule.Action == nil && rule.Name != "":
		return unknownAction(p, rule)
	case rule.Form == permission.SpaceBeforeBracket:
		f.Message, f.Help = quoted+" has a space before its bracket, so Antigravity drops it", "remove the space"
		f.Fixes = rewrite(p, rule, lint.Fix{Title: "Remove the space", Safe: true}, nameEnd, strings.Index(rule.Text, "("), "")
	case !rule.Dropped():
		f.Message, f.Help = quoted+" has no target, so it may match nothing", `"*" as the target matches everything`
	case rule.Action != nil && strings.Count(rule.Text, "(") == 1 && !strings.Contains(rule.Text, ")") && rule.Target != "":
		f.Help, f.Fixes = "the closing bracket is missing", rewrite(p, rule, lint.Fix{Title: "Close the bracket"}, 0, len(rule.Text), rule.Text+")")
	case strings.HasPrefix(rule.Name, "mcp__"):
		f.Help = "write mcp(server/tool), or mcp(server/*)"
	}
	return f
}

func unknownAction(p *lint.Pass, rule *permission.Rule) lint.Finding {
	f := lint.Finding{Span: nameSpan(rule), Message: text.Quote(rule.Name) + " is not a permission action, so Antigravity drops this rule"}
	var names []string
	for _, action := range antigravity.PermissionActions {
		if slices.ContainsFunc(action.Foreign, func(name string) bool { return strings.EqualFold(name, rule.Name) }) {
			// Leave to use one tool anywhere is not leave for every file.
			if f.Help = "the action for this is " + text.Quote(action.Name); rule.List != permission.Allow || !rule.CoversAll() || action.Target != antigravity.FileTarget {
				f.Fixes = rename(p, rule, action.Name, false)
			}
			return f
		}
		if action.ReplacedBy == "" {
			names = append(names, action.Name)
		}
	}
	switch suggestion, unambiguous := text.Nearest(rule.Name, names); {
	case rule.Name == rule.List && strings.HasSuffix(rule.Target, ")"):
		f.Help, f.Fixes = "write the rule inside it alone", rewrite(p, rule, lint.Fix{Title: "Remove " + rule.Name + "(…)"}, 0, len(rule.Text), rule.Target)
	case suggestion != "":
		f.Help, f.Fixes = "did you mean "+text.Quote(suggestion)+"?", rename(p, rule, suggestion, unambiguous)
	default:
		f.Help = "the actions are " + text.List(names, "and")
	}
	return f
}

func nameSpan(rule *permission.Rule) text.Span {
	at := strings.Index(rule.Text, rule.Name)
	return rule.Node.Sub(at, at+len(rule.Name))
}

func rename(p *lint.Pass, rule *permission.Rule, action string, safe bool) []lint.Fix {
	at := strings.Index(rule.Text, rule.Name)
	return rewrite(p, rule, lint.Fix{Title: "Change to " + text.Quote(action), Safe: safe}, at, at+len(rule.Name), action)
}

// rewrite completes a fix that replaces a part of the rule. It gives none that would leave a rule which stops the sandbox.
func rewrite(p *lint.Pass, rule *permission.Rule, fix lint.Fix, start, end int, with string) []lint.Fix {
	if permission.Parse(rule.Text[:start]+with+rule.Text[end:], rule.List, permission.SystemOf(p.Target)).IsRelativeGrant() {
		return nil
	}
	fix.Edits = []text.Edit{rule.Node.Replace(start, end, with)}
	return []lint.Fix{fix}
}
