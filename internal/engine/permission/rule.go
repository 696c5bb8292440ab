// Package permission decides, as Antigravity does, what a permission rule matches and what becomes of a tool call:
// it runs, asks the user or is refused. Where the evidence is silent, the answer is "unknown". It does no I/O.
package permission

import (
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// System is the Antigravity that reads the rules.
type System struct {
	Version antigravity.Version
	Windows bool // commands run under PowerShell or cmd
}

// SystemOf picks one of a target's platforms: this machine's kind if it is among them.
func SystemOf(target *antigravity.Target) System {
	return System{target.Version, target.OnWindows() && (antigravity.ThisSystem == antigravity.Windows || !target.OnUnix())}
}

// The lists that hold rules.
const (
	Deny  = "deny"
	Ask   = "ask"
	Allow = "allow"
)

// Lists are in order of strength.
var Lists = []string{Deny, Ask, Allow}

// Place is where a rule, a setting or a hook is written. The zero value is nowhere.
type Place struct {
	File *model.File
	Node *tree.Node
}

// Line returns the line of the place, from 1.
func (p Place) Line() int { return strings.Count(p.File.Text[:p.Node.Span.Start], "\n") + 1 }

// Rule is one entry of a list, written as action(target).
type Rule struct {
	Place
	Text     string
	List     string
	Name     string                        // the action as written
	Action   *antigravity.PermissionAction // nil if there is none of that name
	Target   string                        // trimmed
	TargetAt int                           // where it starts in Text
	Form     Form

	system  System
	pattern *pattern // of a command rule that is a regular expression
}

// Form says how the brackets of a rule are written.
type Form uint8

// Antigravity drops a rule of any form but the first.
const (
	WellFormed Form = iota
	NoBrackets      // one is missing, or text follows them
	SpaceBeforeBracket
)

// Parse reads one rule of a list. Any text gives a rule, which may be Dropped.
func Parse(written, list string, system System) *Rule {
	name, rest, opened := strings.Cut(written, "(")
	inner, closed := strings.CutSuffix(strings.TrimRight(rest, " \t"), ")")
	r := &Rule{Text: written, List: list, Name: strings.TrimSpace(name), Target: strings.TrimSpace(inner), system: system}
	r.TargetAt = len(written) - len(rest) + strings.Index(inner, r.Target)
	if !opened || !closed {
		r.Form = NoBrackets
	} else if !strings.HasSuffix(name, r.Name) {
		r.Form = SpaceBeforeBracket
	}
	for i := range antigravity.PermissionActions {
		if action := &antigravity.PermissionActions[i]; action.Name == r.Name {
			r.Action = action
		}
	}
	if !r.Dropped() && r.Action.Target == antigravity.CommandTarget && !r.CoversAll() {
		r.pattern = patternOf(r.Target, system.Version)
	}
	return r
}

// RulesOf returns the rules of a settings file, the strongest list first, or the grants of a sidecar.
func RulesOf(file *model.File, system System) []*Rule {
	if sidecar := file.Sidecar(); sidecar != nil {
		return parseList(file, sidecar.Grants, Allow, system)
	}
	if settings := file.Settings(); settings != nil {
		return parseLists(file, settings.Lists, system)
	}
	return nil
}

func parseLists(file *model.File, holder *tree.Node, system System) (rules []*Rule) {
	for _, list := range Lists {
		rules = append(rules, parseList(file, holder.Get(list), list, system)...)
	}
	return rules
}

func parseList(file *model.File, array *tree.Node, list string, system System) (rules []*Rule) {
	for _, item := range array.Elements() {
		if item.Is(tree.String) {
			rule := Parse(item.Text, list, system)
			rule.Place = Place{file, item}
			rules = append(rules, rule)
		}
	}
	return rules
}

// Dropped reports whether Antigravity cannot read the rule, and goes on without it.
func (r *Rule) Dropped() bool { return r.Form != WellFormed || r.Action == nil }

// Invalid reports whether the rule is dropped, or is a regular expression that does not compile.
func (r *Rule) Invalid() bool { return r.Dropped() || r.pattern != nil && !r.pattern.valid() }

// CoversAll reports whether the rule is for everything of its action.
func (r *Rule) CoversAll() bool { return r.Target == "*" }

// IsBoundless is CoversAll, widened to the other ways of writing everything.
func (r *Rule) IsBoundless() bool {
	return !r.Dropped() && (r.CoversAll() || r.Target == regexPrefix+".*" || r.Target == "/" && r.Action.Target == antigravity.FileTarget)
}

// inForce is false for a rule that can match nothing, whatever the call.
func (r *Rule) inForce() bool { return !r.Invalid() && r.Action.ReplacedBy == "" }

// governs reports whether the rule has a say in calls that are checked as this action.
func (r *Rule) governs(action string) bool {
	return r.Name == action ||
		r.List == Allow && r.Name == writeAction && action == readAction ||
		r.List == Deny && r.Name == readAction && action == writeAction
}

// from reports whether the rule is in a file of this kind.
func (r *Rule) from(kind model.Kind) bool { return r.File != nil && r.File.Kind == kind }

// String names the rule in a sentence.
func (r *Rule) String() string { return "the " + r.List + " rule " + shown(r.Text) }

func shown(s string) string {
	const longest = 120
	return text.Printable(text.Shorten(text.Mask(text.Shorten(s, 8*longest)), longest))
}
