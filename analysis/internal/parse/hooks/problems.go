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
	for _, problem := range p.Problems {
		if problem.Kind == tree.WrongValue && problem.Node.Text != "" {
			wrongType[problem.Node.Parent] = true
		}
	}
	p.Problems = slices.DeleteFunc(p.Problems, func(problem tree.Problem) bool {
		node := problem.Node
		switch {
		case problem.Kind == tree.RepeatedKey && node.Parent == p.Tree() && node.Is(tree.Object):
			p.hooks.Repeated = append(p.hooks.Repeated, problem)
			return true
		case p.isExplained(node),
			problem.Kind == tree.WrongValue && node.Text == "",
			problem.Kind == tree.MissingKey && node.Is(tree.Null) && problem.Shape == antigravity.GroupShape,
			// The keys of another type of handler are no further mistakes.
			problem.Kind == tree.MissingKey && wrongType[node], problem.Kind == tree.UnknownKey && wrongType[node.Parent]:
			return true
		case problem.Kind == tree.UnknownKey && isInert(problem):
			p.hooks.Inert = append(p.hooks.Inert, node)
			return true
		}
		p.hooks.Discarded = p.hooks.Discarded || problem.Effect == antigravity.DiscardsHooks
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
	for i := range p.Problems {
		problem := &p.Problems[i]
		if hook := p.hooks.HookOf(problem.Node); hook != nil && !hook.Enabled && problem.Effect != antigravity.DiscardsHooks {
			problem.Effect.Harm = tree.Slight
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

func isInert(problem tree.Problem) bool {
	key := problem.Node.Name()
	harm, _ := antigravity.InertKey(key)
	return problem.Meant == "" && (harm != 0 || problem.Shape == antigravity.HandlerShape && strings.EqualFold(key, "matcher"))
}
