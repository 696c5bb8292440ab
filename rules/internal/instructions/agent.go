package instructions

import (
	"slices"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

var agentNameReserved = agentRule("agent-name-reserved", "agent has the name of a built-in one", lint.Error, func(p *lint.Pass) {
	if slices.Contains(antigravity.ReservedAgentNames, p.Name) {
		p.Report(lint.Finding{
			Span:    p.Tree().Get("name").Inner(),
			Message: "the name " + text.Quote(p.Name) + " is reserved for a built-in agent",
			Help:    "choose a name other than " + text.List(antigravity.ReservedAgentNames, "or"),
		})
	}
})

var agentDuplicate = agentRule("agent-duplicate", "two agents have one name", lint.Warning, func(p *lint.Pass) { shared.ReportDuplicates(p, "agent", "so only one can be started") })

var agentInheritConflict = agentRule("agent-inherit-conflict", "agent sets both inheritCustomizations and inheritScopes", lint.Error, func(p *lint.Pass) {
	all, scopes := p.Tree().Get("inheritCustomizations"), p.Tree().Get("inheritScopes")
	if all != nil && scopes != nil && !all.Is(tree.Null) && !scopes.Is(tree.Null) {
		p.Report(lint.Finding{
			Span:    scopes.Key.Inner(),
			Message: `"inheritScopes" cannot be combined with "inheritCustomizations"`,
			Help:    "remove one of them",
			Related: []lint.Related{{Span: all.Key.Inner(), Message: "the other is set here"}},
		})
	}
})
