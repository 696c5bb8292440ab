package policy

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/python"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

// gatherer expands one expression into a list of rules.
type gatherer struct {
	*analyzer
	list *model.PolicyList
	hops int
}

// gather fills a list in. It is complete until something in it is not known.
func (a *analyzer) gather(list *model.PolicyList, n *python.Node) {
	list.Complete = true
	g := gatherer{analyzer: a, list: list}
	g.add(n, 0, list.Enforced)
	autos := 0
	for _, r := range list.Rules {
		if r.Decision == model.PolicyAuto {
			if autos++; autos == 2 {
				a.badCall(r.Span, "a second auto() rule raises ValueError when the agent starts", "keep one")
			}
		}
	}
}

// add takes an expression that is inside so many lists. One that is spliced must itself be a list.
func (g gatherer) add(n *python.Node, depth int, spliced bool) {
	if g.hops++; !g.spend(1) || g.hops > 4*mostHops {
		g.list.Complete = false
		return
	}
	if g.hops > 1 || g.isUsed() {
		g.included[n] = true
	}
	switch inner := g.inner(n); {
	case g.built[n] != nil:
		g.addBuilt(g.built[n], depth, spliced)
	case n.IsSequence():
		g.checkDepth(n, depth)
		for _, item := range n.Children {
			g.add(item, depth+1, false)
		}
	case n.Is("Starred"):
		g.add(n.Get("value"), depth-1, true)
	case n.IsSum():
		g.add(n.Get("left"), depth, true)
		g.add(n.Get("right"), depth, true)
	case g.isNoRule(n):
		g.list.Complete = false
	case inner != nil:
		g.list.Complete = g.list.Complete && (g.isUnchanged(n) || g.built[g.value(n)] != nil && g.built[g.value(n)].isSingle)
		g.add(inner, depth, spliced)
	default:
		g.list.Complete = false
	}
}

func (g gatherer) isUsed() bool { return g.list.Enforced || g.list.Config != nil }

// inner returns what a name holds, or what a call of one of the file's functions returns, or nil.
func (a *analyzer) inner(n *python.Node) *python.Node {
	kind := "FunctionDef"
	if n.Is("Await") {
		n, kind = n.Get("value"), "AsyncFunctionDef"
	}
	if !n.Is("Call") {
		return a.step(n)
	}
	function := a.value(n.Get("func"))
	if !function.Is(kind) {
		return nil
	}
	if _, ok := a.returned[function]; !ok {
		a.returned[function] = function.Results()
	}
	if results := a.returned[function]; len(results) == 1 {
		return results[0]
	}
	return nil
}

func (g gatherer) addBuilt(b *builtCall, depth int, spliced bool) {
	switch {
	case b.function.Name == "enforce":
		if g.list.Complete = false; g.isUsed() {
			g.badCall(b.node.Span, "enforce returns a hook instead of a rule, so the SDK raises an exception", "pass the rules themselves as policies=, or the hook in hooks=")
		}
		return
	case spliced && b.isSingle:
		g.badCall(b.node.Span, b.function.Name+" returns one rule, so using it as a list raises TypeError", "make it an item of the list")
	case b.isList:
		g.checkDepth(b.node, depth)
	}
	if g.list.Complete = g.spend(len(b.rules)) && g.list.Complete && b.complete; g.steps <= mostSteps {
		g.list.Rules = append(g.list.Rules, b.rules...)
	}
}

func (g gatherer) checkDepth(list *python.Node, depth int) {
	if g.list.Enforced && depth == 2 {
		g.badCall(list.Span, "this list is nested too deep, so enforce raises ValueError", "splice it in with *")
	}
}

// isNoRule reports an item that cannot be a rule.
func (g gatherer) isNoRule(n *python.Node) bool {
	if f := g.sdkFunction(n); f != nil {
		var repair *tree.Repair
		if f.Required == 0 {
			repair = &tree.Repair{Title: "Call it", Safe: true, Edits: []text.Edit{text.Insert(n.Span.End, "()")}}
		}
		g.fault(&g.out.BadCalls, n.Span, f.Name+" is not called, so the SDK raises an exception", "add the parentheses", repair)
		return true
	}
	if g.isUsed() && (n.IsData() || n.Is("Lambda") || n.Is("NoneType") && n.Field == "elts") {
		g.badCall(n.Span, "this is not a rule, so the SDK raises an exception", "build a rule with allow, deny or ask_user")
		return true
	}
	return false
}

// isUnchanged reports whether n is no variable, or one that is only ever read as a whole.
func (a *analyzer) isUnchanged(n *python.Node) bool {
	v := a.of[n]
	if v == nil {
		return true
	}
	if _, ok := a.tame[v]; !ok {
		a.tame[v] = !slices.ContainsFunc(v.uses, func(use *python.Node) bool { return !a.onlyReads(use) })
	}
	return a.tame[v]
}

func (a *analyzer) onlyReads(use *python.Node) bool {
	around := use.Parent
	if around.Is("keyword") {
		around = around.Parent
	}
	if around.Is("Call") {
		callee := around.Get("func")
		return a.sdkName(callee) != "" || callee.Is("Name") && (callee.Text == "len" || callee.Text == "print")
	}
	return around.Is("List", "Tuple", "Starred", "BinOp", "Return", "FormattedValue") || use.Field == "iter"
}

// readLooseLists finds the lists that this file gives to nothing, and that are part of no other.
func (a *analyzer) readLooseLists(root *python.Node) {
	var nodes []*python.Node
	var lists []*model.PolicyList
	for n := range root.Walk() {
		if !a.included[n] && a.looksLikeRules(n) {
			list := &model.PolicyList{Span: n.Span}
			a.gather(list, n)
			nodes, lists = append(nodes, n), append(lists, list)
		}
	}
	for i, n := range nodes {
		if a.included[n] || len(lists[i].Rules) == 0 {
			continue
		}
		if holder := a.soleHolder(n); holder != nil {
			name := text.Fold(holder.Text)
			lists[i].Span = holder.NameSpan(a.src)
			lists[i].Standalone = strings.Contains(name, "polic") || name == "rules" || len(a.out.Rules) == len(lists[i].Rules)
		}
		a.out.Lists = append(a.out.Lists, lists[i])
	}
}

// looksLikeRules tells a policy from a table of test cases, a list of policies to choose from, or a list of builders.
func (a *analyzer) looksLikeRules(n *python.Node) bool {
	if !n.IsSequence() && !n.IsSum() || n.Field == "iter" || n.Get("ctx") != nil {
		return false
	}
	if n.IsSum() {
		return !n.Parent.IsSum() || a.included[n.Parent]
	}
	if n.Is("Tuple") && n.Parent.Is("Assign") && !n.Parent.Get("targets").Is("Name") || n.Parent.Is("Call") && n.Parent.Field == "decorator_list" {
		return false
	}
	if n.Parent.Is("Assign") && strings.Contains(text.Fold(n.Parent.Get("targets").Text), "policies") && len(n.Children) == 1 && a.sdkFunction(n.Children[0]) != nil {
		return true
	}
	return !slices.ContainsFunc(n.Children, (*python.Node).IsData) && slices.ContainsFunc(n.Children, func(item *python.Node) bool {
		b := a.built[a.value(item)]
		return item.Is("Starred") || b != nil && b.function.Name != "enforce"
	})
}

// soleHolder returns the variable or the function where a value ends up, if nothing in the file takes it from there.
func (a *analyzer) soleHolder(n *python.Node) *python.Node {
	var holder *python.Node
	switch {
	case n.Parent.Is("Return"):
		holder = n.Function()
	case n.Parent.Is("Assign"):
		holder = n.Parent.Get("targets")
	case n.Parent.Is("AnnAssign"):
		holder = n.Parent.Get("target")
	}
	switch v := a.of[holder]; {
	case v == nil || len(v.bindings) > 1 || scopeOf(holder).Is("ClassDef"):
		return nil
	case len(v.uses) == 0:
		return holder
	case len(v.uses) == 1 && holder.Is("Name") && v.uses[0].Parent.Is("Return"):
		return a.soleHolder(v.uses[0])
	}
	return nil
}
