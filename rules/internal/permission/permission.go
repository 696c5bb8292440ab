package permission

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

const hostSettings = model.KindCLISettings | model.KindUserConfig | model.KindProject

// permissionRule makes a rule of a function that gives a finding without a message for a valid permission.
func permissionRule(name, summary string, severity lint.Severity, kinds model.Kind, judge func(*lint.Pass, *model.Permission) lint.Finding) *lint.Rule {
	return &lint.Rule{Name: name, Summary: summary, Severity: severity, Kinds: kinds, Run: func(p *lint.Pass) {
		for _, rule := range p.Permissions() {
			if f := judge(p, rule); f.Message != "" {
				p.Report(f)
			}
		}
	}}
}

var permissionMalformed = permissionRule("permission-malformed", "permission rule is not action(target) with a known action",
	lint.Warning, hostSettings|model.KindSidecar, judgePermissionForm)

func judgePermissionForm(_ *lint.Pass, rule *model.Permission) lint.Finding {
	node := rule.Node
	f := lint.Finding{Span: node.Inner(), Message: text.Quote(node.Text) + " is not written as action(target), so Antigravity drops it", Help: "write a rule such as command(git status)"}
	switch {
	case rule.RegexFault != nil:
		return shared.FindingOf(*rule.RegexFault)
	case !rule.Dropped():
		return lint.Finding{}
	case rule.Formed && rule.Action == nil && rule.Name != "":
		return unknownAction(rule)
	case rule.Formed && rule.Action != nil:
		f.Message, f.Help = text.Quote(node.Text)+" has no target, so it matches nothing", `"*" as the target matches everything`
	case rule.Action != nil && strings.Count(node.Text, "(") == 1 && !strings.Contains(node.Text, ")") && rule.Target != "":
		f.Help, f.Fixes = "the closing bracket is missing", lint.UnsafeFix("Close the bracket", node.Set(node.Text+")"))
	case strings.HasPrefix(rule.Name, "mcp__"):
		f.Help = "write mcp(server/tool), or mcp(server/*)"
	}
	return f
}

func unknownAction(rule *model.Permission) lint.Finding {
	node, at := rule.Node, strings.Index(rule.Node.Text, rule.Name)
	f := lint.Finding{Span: node.Sub(at, at+len(rule.Name)), Message: text.Quote(rule.Name) + " is not a permission action, so Antigravity drops this rule"}
	var names []string
	for _, action := range antigravity.PermissionActions {
		if slices.ContainsFunc(action.Foreign, func(name string) bool { return strings.EqualFold(name, rule.Name) }) {
			f.Help = "the action for this is " + text.Quote(action.Name)
			f.Fixes = lint.UnsafeFix("Change to "+text.Quote(action.Name), node.Replace(at, at+len(rule.Name), action.Name))
			return f
		}
		if action.ReplacedBy == "" {
			names = append(names, action.Name)
		}
	}
	if rule.Name == "allow" && rule.List == "allow" && strings.HasSuffix(rule.Target, ")") {
		f.Help, f.Fixes = "write the rule inside it alone", lint.UnsafeFix("Remove allow(…)", node.Set(rule.Target))
	} else if !shared.SuggestName(&f, node, at, at+len(rule.Name), names) {
		f.Help = "the actions are " + text.List(names, "and")
	}
	return f
}

var permissionIneffective = permissionRule("permission-ineffective", "permission rule does not match what it seems to",
	lint.Error, hostSettings|model.KindSidecar, judgePermissionTarget)

func judgePermissionTarget(p *lint.Pass, rule *model.Permission) (f lint.Finding) {
	switch {
	case rule.Dropped() || rule.RegexFault != nil:
		return f
	case rule.Action.ReplacedBy != "":
		at := strings.Index(rule.Node.Text, rule.Name)
		return lint.Finding{
			Severity: lint.Warning, Span: rule.Node.Sub(at, at+len(rule.Name)), Help: "use " + text.Quote(rule.Action.ReplacedBy),
			Message: text.Quote(rule.Name) + " is deprecated, and ignored except on business and enterprise accounts",
			Fixes:   lint.UnsafeFix("Change to "+text.Quote(rule.Action.ReplacedBy), rule.Node.Replace(at, at+len(rule.Name), rule.Action.ReplacedBy)),
		}
	case rule.Target == "*":
		return f
	}
	var fault targetFault
	switch rule.Action.Target {
	case antigravity.CommandTarget:
		fault = commandTargetFault(rule.Target, p.Target.Version)
	case antigravity.FileTarget:
		fault = fileTargetFault(rule.Target)
	case antigravity.HostTarget:
		fault = hostTargetFault(rule.Target)
	case antigravity.ToolTarget:
		fault = toolTargetFault(rule.Target)
	}
	if fault.what == "" {
		return f
	}
	f = lint.Finding{Severity: fault.severity, Span: rule.TargetSpan(), Message: text.Quote(rule.Target) + " " + fault.what, Help: fault.help}
	if fault.meant != "" {
		f.Fixes = lint.UnsafeFix("Change to "+text.Quote(fault.meant), rule.SetTarget(fault.meant))
	}
	return f
}

type targetFault struct {
	severity          lint.Severity
	what, help, meant string
}

func commandTargetFault(target string, version antigravity.Version) targetFault {
	// Brackets that hold a "|" and no space are a group; a subshell or a quoted pattern is a literal command.
	isRegex := target[0] == '^' || !strings.ContainsAny(target, `"'`) && slices.ContainsFunc(strings.Fields(target), func(word string) bool {
		return word == ".*" || word == ".+" || strings.Contains(word, "|") && strings.Contains(word, "(") && !strings.Contains(word, "$(")
	})
	switch {
	case strings.HasPrefix(target, "regex:"), isRegex && version < antigravity.RegexPrefixSince:
	case target[0] == '#' || target == "time":
		return targetFault{lint.Warning, "has no command word, so it matches nothing", "name the command", ""}
	case isRegex:
		return targetFault{lint.Warning, "looks like a regular expression, and is matched as literal text", `start it with "regex:"`, "regex:" + target}
	case strings.Contains(target, "*") && !strings.ContainsAny(target, `"'`):
		fault := targetFault{lint.Warning, `has a "*", which is not a dependable wildcard in a command`, `a rule is a prefix already; for more, start it with "regex:"`, ""}
		if prefix := strings.TrimRight(target, "*: "); !strings.Contains(prefix, "*") && (strings.HasSuffix(target, " *") || strings.HasSuffix(target, ":*")) {
			fault.meant = prefix
		}
		return fault
	}
	return targetFault{}
}

func fileTargetFault(target string) targetFault {
	switch {
	case strings.Contains(target, "*"), strings.HasPrefix(target, "regex:"):
		fault := targetFault{lint.Warning, "is a glob, and file rules do not support globs", "name a file or a folder, which covers all that is beneath it", ""}
		if strings.Contains(target, "**") { // on a single star the sources conflict
			fault.severity = lint.Error
		}
		if folder := strings.TrimRight(target, "*/"); !strings.Contains(folder, "*") && strings.HasPrefix(target[len(folder):], "/*") {
			fault.meant = folder
		}
		return fault
	case target[0] == '~', strings.HasPrefix(target, "$HOME"):
		return targetFault{lint.Warning, "counts on the home folder being expanded, and it is not", "write the absolute path", ""}
	case !path.IsAbs(target) && !strings.ContainsAny(target, `$:\`):
		return targetFault{lint.Note, "is relative, which is documented, but made the sandbox fail to start on CLI 1.1.27", "an absolute path is safer", ""}
	}
	return targetFault{}
}

func hostTargetFault(target string) targetFault {
	name, urlPath := model.HostOf(target)
	bare := strings.TrimPrefix(strings.TrimPrefix(name, "domain:"), "*.")
	switch {
	case strings.Contains(bare, "*"):
		return targetFault{lint.Warning, "has a wildcard, and a host is matched literally", "name the host, which covers its subdomains", ""}
	case bare != name:
		return targetFault{lint.Warning, "is not a plain host", "name the host, which covers its subdomains", bare}
	case strings.Trim(urlPath, "*") != "":
		return targetFault{lint.Warning, "has a path, which is ignored, so the rule covers the whole host", "name the host alone", name}
	}
	return targetFault{}
}

func toolTargetFault(target string) targetFault {
	const forms = "write server/tool, server/* or *"
	server, tool, found := strings.Cut(target, "/")
	switch {
	case strings.Contains(server, "*") || tool != "*" && strings.Contains(tool, "*"):
		return targetFault{lint.Warning, `has a "*" that is not a whole tool name, so it is not a wildcard`, forms, ""}
	case !found || tool == "":
		return targetFault{lint.Warning, "names no tool", forms, server + "/*"}
	}
	return targetFault{}
}

var permissionTooBroad = permissionRule("permission-too-broad", "sidecar grants an unattended agent everything of one kind",
	lint.Warning, model.KindSidecar, judgeGrant)

func judgeGrant(_ *lint.Pass, rule *model.Permission) (f lint.Finding) {
	if rule.Dropped() || rule.Target != "*" && rule.Target != "regex:.*" && (rule.Target != "/" || rule.Action.Target != antigravity.FileTarget) {
		return f
	}
	return lint.Finding{
		Span: rule.Node.Inner(), Message: text.Quote(rule.Node.Text) + " grants everything of its kind to an agent that nobody watches",
		Help: "Antigravity's guide advises against this; grant only what the run needs",
	}
}

var permissionOverridden = &lint.Rule{
	Name:     "permission-overridden",
	Summary:  "permission rule is dead, because a deny or an ask covers it",
	Severity: lint.Warning,
	Kinds:    hostSettings,
	Run:      checkOverridden,
}

func checkOverridden(p *lint.Pass) {
	// A catch-all that kills a whole list is one mistake.
	killed := map[*model.Permission]int{}
	for _, rule := range p.Permissions() {
		if rule.OverriddenBy != nil && rule.List == "allow" {
			killed[rule.OverriddenBy]++
		}
	}
	for _, rule := range p.Permissions() {
		by := rule.OverriddenBy
		if by == nil || rule.List == "allow" && killed[by] == 0 {
			continue
		}
		f := lint.Finding{
			Span:    rule.Node.Inner(),
			Message: fmt.Sprintf("%s has no effect: %s under %q covers it, and %[3]s beats %[4]s", text.Quote(rule.Node.Text), text.Quote(by.Node.Text), by.List, rule.List),
			Help:    "a more specific rule does not win; narrow the other rule, or remove this one",
			Related: []lint.Related{{Span: by.Node.Inner(), Message: "the rule that wins"}},
		}
		if rule.List == "ask" {
			f.Severity = lint.Note
		} else if by.Target == "*" && killed[by] > 1 {
			f.Message += "; the same goes for " + text.Count(killed[by]-1, "other rule")
			killed[by] = 0
		}
		p.Report(f)
	}
}

var permissionListMisplaced = &lint.Rule{
	Name:     "permission-list-misplaced",
	Summary:  "permission list is under a key that Antigravity does not read",
	Severity: lint.Warning,
	Kinds:    hostSettings,
	Run:      checkPermissionPlace,
}

func checkPermissionPlace(p *lint.Pass) {
	settings := p.Settings()
	right := strings.Join(settings.ListsAt, ".")
	for _, m := range settings.MisplacedLists {
		f := lint.Finding{Span: m.Key.Inner(), Message: "permission rules are not read from " + text.Quote(m.Name()) + " here", Help: "in this file the lists belong under " + text.Quote(right)}
		last := settings.ListsAt[len(settings.ListsAt)-1]
		if m.Is(tree.Object) && m.Get(last) == nil && m.Parent.Get(last) == nil && m.Parent.Pointer()+"/"+last == "/"+strings.Join(settings.ListsAt, "/") {
			f.Fixes = lint.UnsafeFix("Change to "+text.Quote(last), m.Key.Set(last))
		}
		p.Report(f)
	}
}
