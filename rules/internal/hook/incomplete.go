package hook

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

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

// scriptKeys finds the names that handlers mention in their commands and scripts. It serves only to withhold a fix, so a guess will do.
type scriptKeys struct {
	files    model.FS
	handlers map[*model.Matcher][]*model.Handler
	modules  map[text.Span][]string // by command: the files that it was seen to load
	byScript map[string]map[string]bool
}

func newScriptKeys(p *lint.Pass) *scriptKeys {
	k := &scriptKeys{p.FS, map[*model.Matcher][]*model.Handler{}, map[text.Span][]string{}, map[string]map[string]bool{}}
	for _, h := range p.Hooks().All() {
		k.handlers[h.Matcher] = append(k.handlers[h.Matcher], h)
	}
	for _, trace := range p.Traces() {
		k.modules[trace.Command.Span] = trace.Files
	}
	return k
}

// unread returns a missed tool, or an argument of one, that a handler never mentions although it mentions the counterpart.
func (k *scriptKeys) unread(m *model.Matcher, missed []string) string {
	pairs := counterparts(m.Tools, missed)
	for _, h := range k.handlers[m] {
		sets := []map[string]bool{keysIn(h.Command.Text)}
		paths := slices.Clone(k.modules[h.Command.Span])
		for _, script := range h.Scripts {
			if script.Exists() {
				paths = append(paths, script.Path)
			}
		}
		for _, path := range paths {
			if k.byScript[path] == nil {
				src, _ := k.files.Read(path) // what cannot be read shows nothing
				k.byScript[path] = keysIn(src)
			}
			sets = append(sets, k.byScript[path])
		}
		mentions := func(name string) bool {
			return slices.ContainsFunc(sets, func(keys map[string]bool) bool { return keys[name] })
		}
		for _, pair := range pairs {
			if mentions(pair[0]) && pair[1] != "" && !mentions(pair[1]) {
				return pair[1]
			}
		}
	}
	return ""
}

// counterparts pairs the names and arguments of matched tools with those of the missed tools that do the same job.
func counterparts(matched, missed []string) (pairs [][2]string) {
	for _, name := range missed {
		to := antigravity.ToolNamed(name)
		for _, other := range antigravity.ToolNames(to.Family) {
			if from := antigravity.ToolNamed(other); slices.Contains(matched, other) {
				for _, role := range []antigravity.ArgRole{antigravity.PathArg, antigravity.ContentArg} {
					pairs = append(pairs, [2]string{from.Arg(role), to.Arg(role)})
				}
				pairs = append(pairs, [2]string{from.Name, to.Name})
			}
		}
	}
	return pairs
}

var keyPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(?:["'.|]|[{,][ \t]*|^[ \t]*)(\w+\(?)`) })

// keysIn returns the words that code may use as keys or values. A call keeps its bracket, so Python's Path(x) is not "Path".
func keysIn(code string) map[string]bool {
	keys := map[string]bool{}
	for _, match := range keyPattern().FindAllStringSubmatch(code, -1) {
		keys[match[1]] = true
	}
	return keys
}
