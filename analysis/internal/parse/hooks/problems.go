package hooks

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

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
