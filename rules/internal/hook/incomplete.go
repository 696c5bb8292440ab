package hook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

var hookMatcherIncomplete = hookRule("hook-matcher-incomplete", "matcher names the old file tools and misses the new ones, or the reverse", lint.Warning, func(p *lint.Pass) {
	checkOldAndNewTools(p)
	checkMCPForms(p)
})

func checkMCPForms(p *lint.Pass) {
	const onDemand = "call_mcp_tool"
	covered := map[*tree.Node]bool{}
	for _, m := range p.Hooks().Matchers {
		covered[eventListOf(m)] = covered[eventListOf(m)] || slices.Contains(m.Tools, onDemand)
	}
	for _, m := range p.Hooks().Matchers {
		i := slices.IndexFunc(m.Alternatives, func(a model.Alternative) bool {
			return a.EagerMCP && strings.HasPrefix(a.Text, antigravity.EagerMCPPrefix)
		})
		if i >= 0 && !covered[eventListOf(m)] {
			a := m.Alternatives[i]
			reportInHook(p, m.Hook, lint.Finding{
				Severity: lint.Note, Span: m.Node.Sub(a.Span.Start, a.Span.End),
				Message: text.Quote(a.Text) + ` matches only the MCP tools that are marked "eager"`,
				Help:    `by default a call arrives as "` + onDemand + `", with ServerName and ToolName as arguments; match that too`,
			})
		}
	}
}

func checkOldAndNewTools(p *lint.Pass) {
	var covering map[*tree.Node][]string
	var scripts *scriptKeys
	for _, m := range p.Hooks().Matchers {
		current, older := missedFileTools(m.Tools, p.Target.Version)
		if len(current)+len(older) == 0 {
			continue
		}
		if covering == nil {
			covering, scripts = toolsByEventList(p.Hooks()), newScriptKeys(p)
		}
		// Another group of the same list may handle the other set, whose arguments differ.
		isCovered := func(tool string) bool { return slices.Contains(covering[eventListOf(m)], tool) }
		current, older = slices.DeleteFunc(current, isCovered), slices.DeleteFunc(older, isCovered)
		missed := slices.Concat(current, older)
		if len(missed) == 0 {
			continue
		}
		f := lint.Finding{Span: m.Node.Inner(), Help: "the file tools changed in about version " + antigravity.NewFileTools.String() + "; name the old and the new, and have the script read Path as well as TargetFile or AbsolutePath"}
		switch {
		case len(current) > 0:
			f.Message = "the matcher misses " + text.QuoteList(current, "and") + ", which the default agent uses now"
		case p.Target.Version < antigravity.NewFileTools:
			f.Message = fmt.Sprintf("the matcher misses %s, which version %s uses", text.QuoteList(older, "and"), p.Target.Version)
		default:
			f.Message = fmt.Sprintf("the matcher misses %s, which older versions and custom agents use", text.QuoteList(older, "and"))
		}
		if unread := scripts.unread(m, missed); unread != "" { // a wider matcher would end the warning, and guard nothing more
			f.Help = "first make the script look at " + text.Quote(unread) + " too, and then add " + text.QuoteList(missed, "and") + " here"
		} else if end := m.Alternatives[len(m.Alternatives)-1].Span.End; !strings.Contains(m.Node.Text, `\Q`) {
			if strings.HasPrefix(m.Node.Text[end:], "$") {
				end++
			}
			f.Fixes = lint.UnsafeFix("Add "+text.QuoteList(missed, "and"), m.Node.Replace(end, end, "|"+strings.Join(missed, "|")))
		}
		reportInHook(p, m.Hook, f)
	}
}

func eventListOf(m *model.Matcher) *tree.Node { return m.Node.Parent.Parent }

// toolsByEventList returns the file tools that the matchers of each list name between them.
func toolsByEventList(hooks *model.Hooks) map[*tree.Node][]string {
	tools, fileTools := map[*tree.Node][]string{}, antigravity.ToolNames(antigravity.Reads, antigravity.Writes, antigravity.Edits)
	for _, m := range hooks.Matchers {
		list := eventListOf(m)
		for _, tool := range fileTools {
			if slices.Contains(m.Tools, tool) && !slices.Contains(tools[list], tool) {
				tools[list] = append(tools[list], tool)
			}
		}
	}
	return tools
}

// missedFileTools returns, for each job that the matcher covers with only the old or only the new tools, those that it misses.
func missedFileTools(matched []string, version antigravity.Version) (current, older []string) {
	isMatched := func(tool string) bool { return slices.Contains(matched, tool) }
	for _, family := range []antigravity.Family{antigravity.Reads, antigravity.Writes, antigravity.Edits} {
		names := antigravity.ToolNames(family) // the current one first
		switch hasCurrent, hasOlder := isMatched(names[0]), slices.ContainsFunc(names[1:], isMatched); {
		case hasCurrent && !hasOlder:
			older = append(older, names[1:]...)
		case hasOlder && !hasCurrent && version >= antigravity.NewFileTools:
			current = append(current, names[0])
		}
	}
	return current, older
}
