package policy

import (
	"slices"
	"strings"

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
func (a *analyzer) gather(list *model.PolicyList, n *node) {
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
func (g gatherer) add(n *node, depth int, spliced bool) {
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
	case n.isSequence():
		g.checkDepth(n, depth)
		for _, item := range n.children {
			g.add(item, depth+1, false)
		}
	case n.is("Starred"):
		g.add(n.get("value"), depth-1, true)
	case n.isSum():
		g.add(n.get("left"), depth, true)
		g.add(n.get("right"), depth, true)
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
func (a *analyzer) inner(n *node) *node {
	kind := "FunctionDef"
	if n.is("Await") {
		n, kind = n.get("value"), "AsyncFunctionDef"
	}
	if !n.is("Call") {
		return a.step(n)
	}
	function := a.value(n.get("func"))
	if !function.is(kind) {
		return nil
	}
	if _, ok := a.returned[function]; !ok {
		a.returned[function] = function.results()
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
			g.badCall(b.node.span, "enforce returns a hook instead of a rule, so the SDK raises an exception", "pass the rules themselves as policies=, or the hook in hooks=")
		}
		return
	case spliced && b.isSingle:
		g.badCall(b.node.span, b.function.Name+" returns one rule, so using it as a list raises TypeError", "make it an item of the list")
	case b.isList:
		g.checkDepth(b.node, depth)
	}
	if g.list.Complete = g.spend(len(b.rules)) && g.list.Complete && b.complete; g.steps <= mostSteps {
		g.list.Rules = append(g.list.Rules, b.rules...)
	}
}

func (g gatherer) checkDepth(list *node, depth int) {
	if g.list.Enforced && depth == 2 {
		g.badCall(list.span, "this list is nested too deep, so enforce raises ValueError", "splice it in with *")
	}
}

// isNoRule reports an item that cannot be a rule.
func (g gatherer) isNoRule(n *node) bool {
	if f := g.sdkFunction(n); f != nil {
		var repair *tree.Repair
		if f.Required == 0 {
			repair = &tree.Repair{Title: "Call it", Safe: true, Edits: []text.Edit{text.Insert(n.span.End, "()")}}
		}
		g.fault(&g.out.BadCalls, n.span, f.Name+" is not called, so the SDK raises an exception", "add the parentheses", repair)
		return true
	}
	if g.isUsed() && (n.isData() || n.is("Lambda") || n.is("NoneType") && n.field == "elts") {
		g.badCall(n.span, "this is not a rule, so the SDK raises an exception", "build a rule with allow, deny or ask_user")
		return true
	}
	return false
}

// isUnchanged reports whether n is no variable, or one that is only ever read as a whole.
func (a *analyzer) isUnchanged(n *node) bool {
	v := a.of[n]
	if v == nil {
		return true
	}
	if _, ok := a.tame[v]; !ok {
		a.tame[v] = !slices.ContainsFunc(v.uses, func(use *node) bool { return !a.onlyReads(use) })
	}
	return a.tame[v]
}

func (a *analyzer) onlyReads(use *node) bool {
	around := use.parent
	if around.is("keyword") {
		around = around.parent
	}
	if around.is("Call") {
		callee := around.get("func")
		return a.sdkName(callee) != "" || callee.is("Name") && (callee.text == "len" || callee.text == "print")
	}
	return around.is("List", "Tuple", "Starred", "BinOp", "Return", "FormattedValue") || use.field == "iter"
}

// readLooseLists finds the lists that this file gives to nothing, and that are part of no other.
func (a *analyzer) readLooseLists(root *node) {
	var nodes []*node
	var lists []*model.PolicyList
	for n := range root.walk() {
		if !a.included[n] && a.looksLikeRules(n) {
			list := &model.PolicyList{Span: n.span}
			a.gather(list, n)
			nodes, lists = append(nodes, n), append(lists, list)
		}
	}
	for i, n := range nodes {
		if a.included[n] || len(lists[i].Rules) == 0 {
			continue
		}
		if holder := a.soleHolder(n); holder != nil {
			name := text.Fold(holder.text)
			lists[i].Span = holder.nameSpan(a.src)
			lists[i].Standalone = strings.Contains(name, "polic") || name == "rules" || len(a.out.Rules) == len(lists[i].Rules)
		}
		a.out.Lists = append(a.out.Lists, lists[i])
	}
}

// looksLikeRules tells a policy from a table of test cases, a list of policies to choose from, or a list of builders.
func (a *analyzer) looksLikeRules(n *node) bool {
	if !n.isSequence() && !n.isSum() || n.field == "iter" || n.get("ctx") != nil {
		return false
	}
	if n.isSum() {
		return !n.parent.isSum() || a.included[n.parent]
	}
	if n.is("Tuple") && n.parent.is("Assign") && !n.parent.get("targets").is("Name") || n.parent.is("Call") && n.parent.field == "decorator_list" {
		return false
	}
	if n.parent.is("Assign") && strings.Contains(text.Fold(n.parent.get("targets").text), "policies") && len(n.children) == 1 && a.sdkFunction(n.children[0]) != nil {
		return true
	}
	return !slices.ContainsFunc(n.children, (*node).isData) && slices.ContainsFunc(n.children, func(item *node) bool {
		b := a.built[a.value(item)]
		return item.is("Starred") || b != nil && b.function.Name != "enforce"
	})
}

// soleHolder returns the variable or the function where a value ends up, if nothing in the file takes it from there.
func (a *analyzer) soleHolder(n *node) *node {
	var holder *node
	switch {
	case n.parent.is("Return"):
		holder = n.function()
	case n.parent.is("Assign"):
		holder = n.parent.get("targets")
	case n.parent.is("AnnAssign"):
		holder = n.parent.get("target")
	}
	switch v := a.of[holder]; {
	case v == nil || len(v.bindings) > 1 || scopeOf(holder).is("ClassDef"):
		return nil
	case len(v.uses) == 0:
		return holder
	case len(v.uses) == 1 && holder.is("Name") && v.uses[0].parent.is("Return"):
		return a.soleHolder(v.uses[0])
	}
	return nil
}
