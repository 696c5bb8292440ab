// Package hooks reads hooks.json as Antigravity's loader does, and notes what the author meant where that differs.
package hooks

import (
	"slices"
	"strings"
	"time"

	"github.com/aglint/aglint/analysis/internal/syntax/matcher"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

type parser struct {
	*model.File
	*model.Env
	hooks      *model.Hooks
	matchers   *matcher.Parser
	guesses    map[string]guess
	bashisms   map[string]string // by the path of a script
	shellSpent int

	// explained holds the nodes that a hook rule reports, so that no schema problem in or below them is reported too.
	explained map[*tree.Node]bool
}

// Parse builds the file's model.Hooks.
func Parse(f *model.File, env *model.Env) {
	p := &parser{
		File: f, Env: env, hooks: &model.Hooks{}, matchers: matcher.NewParser(env.Target.KnownTools),
		guesses: map[string]guess{}, bashisms: map[string]string{}, explained: map[*tree.Node]bool{},
	}
	f.Content = p.hooks
	if f.Plugin != "" {
		format := *f.Format
		format.BOM.Since = antigravity.PluginBOM
		f.Format = &format
	}
	for _, node := range p.layout(f.Tree()) {
		p.hook(node)
	}
	p.keepUnexplainedProblems()
	if len(f.Doc.Errors) > 0 || f.BOM != "" && !f.Format.BOM.Accepts(env.Target.Version) {
		p.hooks.Discarded = true
	}
	p.findIntended()
}

func (p *parser) hook(node *tree.Node) {
	enabled := node.GetFold("enabled")
	hook := &model.Hook{Name: node.Name(), Node: node, Enabled: !enabled.Is(tree.Bool) || enabled.True()}
	p.hooks.Named = append(p.hooks.Named, hook)
	winners := map[*antigravity.Event]*tree.Node{}
	for _, member := range node.Members() {
		if event := antigravity.EventNamed(member.Name()); event != nil {
			winners[event] = member
		}
	}
	for _, member := range node.Members() {
		if p.explained[member] || !p.isEvent(member) && !p.mayBeNewEvent(member) {
			continue
		}
		if antigravity.EventNamed(member.Name()) == nil && slices.Contains(p.Target.KnownEvents, member.Name()) {
			p.explained[member] = true
			continue
		}
		g := p.guess(member.Name())
		if g == (guess{}) && len(p.hooks.Events) >= mostGuesses {
			p.unchecked(member, "this file has too many unknown events, so some were not reported")
			p.explained[member] = true
			continue
		}
		list := &model.EventList{
			Hook: hook, Node: member, Event: antigravity.EventNamed(member.Name()),
			Suggestion: g.event, Unambiguous: g.unambiguous, Foreign: g.foreign, Winner: winners[g.event],
		}
		p.hooks.Events = append(p.hooks.Events, list)
		if list.Winner == member {
			p.entries(list)
		} else {
			p.explained[member] = true
		}
	}
}

// entries reads the list of a real event. The event, not the keys present, decides what an entry is.
func (p *parser) entries(list *model.EventList) {
	for _, entry := range list.Node.Elements() {
		handler := model.Handler{Hook: list.Hook, Event: list.Event}
		inner, hasCommand := entry.GetFold("hooks"), entry.GetFold("command") != nil
		switch {
		case list.Event.Grouped && inner == nil && (hasCommand || entry.GetFold("prompt") != nil):
			list.Misnested, p.explained[entry] = append(list.Misnested, entry), true
			handler.Matcher = p.matcher(entry.GetFold("matcher"), list.Hook)
			p.handler(entry, handler, &p.hooks.Misnested)
		case list.Event.Grouped:
			handler.Matcher = p.matcher(entry.GetFold("matcher"), list.Hook)
			for _, node := range inner.Elements() {
				p.handler(node, handler, &p.hooks.Handlers)
			}
		case inner != nil && !hasCommand:
			list.Misnested, p.explained[entry], p.hooks.Discarded = append(list.Misnested, entry), true, true
			for _, node := range inner.Elements() {
				p.handler(node, handler, &p.hooks.Misnested)
			}
		default:
			p.handler(entry, handler, &p.hooks.Handlers)
		}
	}
}

func (p *parser) matcher(node *tree.Node, hook *model.Hook) *model.Matcher {
	if antigravity.MatchesEveryTool(node.Str()) {
		return nil
	}
	m, ok := p.matchers.Parse(node.Text)
	m.Node, m.Hook = node, hook
	if ok {
		p.hooks.Matchers = append(p.hooks.Matchers, &m)
	} else {
		p.unchecked(node, "the matchers of this file are too long or too complex, so some were not checked")
	}
	return &m
}

// unchecked says once that a limit was reached.
func (p *parser) unchecked(node *tree.Node, message string) {
	if !slices.ContainsFunc(p.Unchecked, func(r model.Message) bool { return r.Text == message }) {
		p.Unchecked = append(p.Unchecked, model.Message{Span: node.Key.Inner(), Text: message})
	}
}

// handler completes h from a node, and adds it to a list if it has a command.
func (p *parser) handler(node *tree.Node, h model.Handler, to *[]*model.Handler) {
	h.Node, h.Command = node, node.GetFold("command")
	switch kind := node.GetFold("type"); kind.Str() {
	case "prompt":
		p.hooks.Prompts, p.explained[node] = append(p.hooks.Prompts, kind), true
		p.hooks.Discarded = p.hooks.Discarded || h.Command.Str() != ""
		return
	case "", "command":
		for _, key := range []string{"prompt", "model"} {
			if member := node.GetFold(key); member.Str() != "" {
				p.hooks.Prompts, p.hooks.Discarded = append(p.hooks.Prompts, member), true
				p.explained[node] = p.explained[node] || h.Command == nil
				break
			}
		}
	}
	if h.Command.Str() == "" {
		return
	}
	seconds, _ := node.GetFold("timeout").Int()
	if seconds <= 0 || seconds != int(int32(seconds)) {
		seconds = antigravity.DefaultHookTimeout
	}
	h.Timeout = time.Duration(seconds) * time.Second
	p.command(&h)
	*to = append(*to, &h)
}

// keepUnexplainedProblems leaves to the common rules only what no hook rule says better.
func (p *parser) keepUnexplainedProblems() {
	wrongType := map[*tree.Node]bool{}
	for _, problem := range p.SchemaErrors {
		if problem.Kind == tree.WrongValue && problem.Node.Text != "" {
			wrongType[problem.Node.Parent] = true
		}
	}
	p.SchemaErrors = slices.DeleteFunc(p.SchemaErrors, func(problem tree.SchemaError) bool {
		node := problem.Node
		switch {
		case problem.Kind == tree.RepeatedKey && node.Parent == p.Tree() && node.Is(tree.Object):
			p.hooks.Repeated = append(p.hooks.Repeated, problem)
			return true
		case p.isExplained(node),
			problem.Kind == tree.WrongValue && node.Text == "",
			problem.Kind == tree.MissingKey && node.Is(tree.Null) && problem.Schema == antigravity.GroupSchema,
			// The keys of another type of handler are no further mistakes.
			problem.Kind == tree.MissingKey && wrongType[node], problem.Kind == tree.UnknownKey && wrongType[node.Parent]:
			return true
		case problem.Kind == tree.UnknownKey && isInert(problem):
			p.hooks.Inert = append(p.hooks.Inert, node)
			return true
		}
		p.hooks.Discarded = p.hooks.Discarded || problem.Consequence == antigravity.DiscardsHooks
		short := shorthandOf(problem)
		if short.Full != "" {
			p.hooks.Short = append(p.hooks.Short, short)
		}
		return short.Full != ""
	})
	p.quietenDisabledHooks()
}

// quietenDisabledHooks makes notes of the problems that matter only once their hook is turned on.
func (p *parser) quietenDisabledHooks() {
	for i := range p.SchemaErrors {
		problem := &p.SchemaErrors[i]
		if hook := p.hooks.HookOf(problem.Node); hook != nil && !hook.Enabled && problem.Consequence != antigravity.DiscardsHooks {
			problem.Consequence.Level = tree.Note
		}
	}
}

func (p *parser) isExplained(node *tree.Node) bool {
	for ; node != nil; node = node.Parent {
		if p.explained[node] {
			return true
		}
	}
	return false
}

func isInert(problem tree.SchemaError) bool {
	key := problem.Node.Name()
	level, _, _ := antigravity.InertKey(key)
	return problem.Suggestion == "" && (level != 0 || problem.Schema == antigravity.HandlerSchema && strings.EqualFold(key, "matcher"))
}
