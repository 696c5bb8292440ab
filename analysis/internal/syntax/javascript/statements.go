package javascript

import (
	"slices"

	"github.com/ije/esbuild-internal/js_ast"
	"github.com/ije/esbuild-internal/logger"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

func (l *lowerer) block(at logger.Loc, statements []js_ast.Stmt) *neutral.Node {
	kids := make([]*neutral.Node, len(statements))
	for i, s := range statements {
		kids[i] = l.statement(s)
	}
	// A listener is called as soon as it is added, so the one for the data has to come first.
	if end, data := listenerFor("end", kids), listenerFor("data", kids); 0 <= end && end < data {
		kids = slices.Concat(kids[:end], kids[end+1:data+1], kids[end:end+1], kids[data+1:])
	}
	return node(at, neutral.Block, kids...)
}

func listenerFor(event string, statements []*neutral.Node) int {
	return slices.IndexFunc(statements, func(s *neutral.Node) bool { return isListener(s, event) })
}

// isListener reports whether n is like stream.on(event, f).
func isListener(n *neutral.Node, event string) bool {
	return n.Op == neutral.Call && len(n.Kids) == 3 && n.Kids[1].Op == neutral.String && n.Kids[1].Text == event
}

// statement lowers one that is left out to an empty Block.
func (l *lowerer) statement(s js_ast.Stmt) *neutral.Node {
	if !l.descend() {
		return node(s.Loc, neutral.Unknown)
	}
	defer func() { l.depth-- }()
	switch d := s.Data.(type) {
	case *js_ast.SExpr:
		return l.value(d.Value)
	case *js_ast.SBlock:
		return l.block(s.Loc, d.Stmts)
	case *js_ast.SLocal:
		return l.declarations(s.Loc, d)
	case *js_ast.SIf:
		return node(s.Loc, neutral.If, l.value(d.Test), l.statement(d.Yes), l.statement(d.NoOrNil))
	case *js_ast.SReturn:
		return node(s.Loc, neutral.Return, l.value(d.ValueOrNil))
	case *js_ast.SThrow:
		return node(s.Loc, neutral.Throw, l.value(d.Value))
	case *js_ast.STry:
		return l.try(s.Loc, d)
	case *js_ast.SFunction:
		fn := l.function(s.Loc, d.Fn)
		if d.Fn.Name != nil {
			fn.Text = l.name(d.Fn.Name.Ref)
		}
		return fn
	case *js_ast.SClass:
		if d.Class.Name == nil {
			return l.class(s.Loc, d.Class)
		}
		name := l.variable(d.Class.Name.Loc, d.Class.Name.Ref)
		return node(s.Loc, neutral.Block, node(s.Loc, neutral.Declare, name, l.class(s.Loc, d.Class)), name)
	case *js_ast.SBreak:
		l.broke = true
		return l.word(s.Loc, neutral.Break, "")
	case *js_ast.SContinue:
		return l.word(s.Loc, neutral.Continue, "")
	case *js_ast.SLabel:
		return l.leftByBreak(s.Loc, func() *neutral.Node { return l.statement(d.Stmt) })
	case *js_ast.SSwitch:
		return l.leftByBreak(s.Loc, func() *neutral.Node { return l.switchStatement(s.Loc, d) })
	case *js_ast.SFor, *js_ast.SForIn, *js_ast.SForOf, *js_ast.SWhile, *js_ast.SDoWhile:
		return l.loop(s)
	}
	return l.moduleStatement(s)
}

func (l *lowerer) declarations(at logger.Loc, s *js_ast.SLocal) *neutral.Node {
	var all []*neutral.Node
	for _, d := range s.Decls {
		value := l.value(d.ValueOrNil)
		if d.ValueOrNil.Data == nil && s.Kind == js_ast.LocalVar { // "var x" keeps any value that x has
			value = node(at, neutral.Unknown)
		}
		all = append(all, node(d.Binding.Loc, neutral.Declare, l.binding(d.Binding), value))
	}
	return node(at, neutral.Block, all...)
}

// binding lowers what a declaration or a parameter binds: a name or a pattern.
func (l *lowerer) binding(b js_ast.Binding) *neutral.Node {
	if !l.descend() {
		return temporary(b.Loc, "skipped")
	}
	defer func() { l.depth-- }()
	var parts []*neutral.Node
	switch d := b.Data.(type) {
	case *js_ast.BIdentifier:
		return l.variable(b.Loc, d.Ref)
	case *js_ast.BArray:
		for i, item := range d.Items {
			part := l.withFallback(l.binding(item.Binding), item.DefaultValueOrNil)
			if d.HasSpread && i == len(d.Items)-1 {
				part = node(item.Loc, neutral.Spread, part)
			}
			parts = append(parts, part)
		}
		return node(b.Loc, neutral.List, parts...)
	case *js_ast.BObject:
		for _, p := range d.Properties {
			if p.IsSpread {
				parts = append(parts, node(p.Loc, neutral.Spread, l.binding(p.Value)))
			} else {
				parts = append(parts, node(p.Loc, neutral.Pair, l.value(p.Key), l.withFallback(l.binding(p.Value), p.DefaultValueOrNil)))
			}
		}
		return node(b.Loc, neutral.Object, parts...)
	}
	return temporary(b.Loc, "skipped")
}

func (l *lowerer) withFallback(target *neutral.Node, fallback js_ast.Expr) *neutral.Node {
	if fallback.Data == nil {
		return target
	}
	return node(fallback.Loc, neutral.Default, target, l.value(fallback))
}

func (l *lowerer) try(at logger.Loc, s *js_ast.STry) *neutral.Node {
	body := l.block(at, s.Block.Stmts)
	var handler, finally *neutral.Node
	if c := s.Catch; c != nil {
		handler = node(c.Loc, neutral.Block, node(c.Loc, neutral.Declare, l.binding(c.BindingOrNil), node(c.Loc, neutral.Unknown)), l.block(c.Loc, c.Block.Stmts))
	}
	if s.Finally != nil {
		finally = l.block(s.Finally.Loc, s.Finally.Block.Stmts)
	}
	return node(at, neutral.Try, body, handler, finally)
}

func (l *lowerer) loop(s js_ast.Stmt) *neutral.Node {
	defer func(outer bool) { l.broke = outer }(l.broke)
	at, again := s.Loc, temporary(s.Loc, "again")
	yes, no := with(at, neutral.Bool, "true"), with(at, neutral.Bool, "false")
	// repeat makes a loop whose condition differs on the first round.
	repeat := func(first, later, body *neutral.Node) *neutral.Node {
		test := node(at, neutral.If, again, later, node(at, neutral.Block, node(at, neutral.Assign, again, yes), first))
		return node(at, neutral.Block, node(at, neutral.Declare, again, no), node(at, neutral.While, test, body))
	}
	switch d := s.Data.(type) {
	case *js_ast.SForOf:
		return node(at, neutral.Each, l.loopTarget(d.Init), l.value(d.Value), l.statement(d.Body))
	case *js_ast.SForIn:
		return node(at, neutral.Each, l.loopTarget(d.Init), node(d.Value.Loc, neutral.Keys, l.value(d.Value)), l.statement(d.Body))
	case *js_ast.SWhile:
		return node(at, neutral.While, l.value(d.Test), l.statement(d.Body))
	case *js_ast.SDoWhile:
		return repeat(yes, l.value(d.Test), l.statement(d.Body))
	case *js_ast.SFor:
		start, test := l.statement(d.InitOrNil), yes
		if d.TestOrNil.Data != nil {
			test = l.value(d.TestOrNil)
		}
		return node(at, neutral.Block, start, repeat(test, node(at, neutral.Block, l.value(d.UpdateOrNil), test), l.statement(d.Body)))
	}
	return node(at, neutral.Unknown)
}

func (l *lowerer) loopTarget(s js_ast.Stmt) *neutral.Node {
	switch d := s.Data.(type) {
	case *js_ast.SLocal:
		return l.binding(d.Decls[0].Binding)
	case *js_ast.SExpr:
		return l.target(d.Value)
	}
	return temporary(s.Loc, "skipped")
}

// leftByBreak lowers something that is no loop but that a break can leave. If one does, it becomes a loop of one round.
func (l *lowerer) leftByBreak(at logger.Loc, lower func() *neutral.Node) *neutral.Node {
	defer func(outer bool) { l.broke = outer }(l.broke)
	l.broke = false
	body := lower()
	if !l.broke {
		return body
	}
	return node(at, neutral.Each, temporary(at, "once"), node(at, neutral.List, node(at, neutral.Null)), body)
}

func (l *lowerer) switchStatement(at logger.Loc, s *js_ast.SSwitch) *neutral.Node {
	l.tooDeep = l.tooDeep || len(s.Cases) > deepestTree
	subject, tested := temporary(at, "subject"), l.value(s.Test)
	subject.Span = tested.Span
	bodies := make([]*neutral.Node, len(s.Cases))
	chain := node(at, neutral.Block)
	for i, c := range slices.Backward(s.Cases) {
		statements, ends := withoutLastBreak(c.Body)
		if bodies[i] = l.block(c.Loc, statements); !ends && i+1 < len(bodies) {
			bodies[i].Kids = append(bodies[i].Kids, bodies[i+1])
		}
		if c.ValueOrNil.Data == nil {
			chain = bodies[i]
		}
	}
	for i, c := range slices.Backward(s.Cases) {
		if c.ValueOrNil.Data != nil {
			chain = node(c.Loc, neutral.If, node(c.Loc, neutral.Equal, subject, l.value(c.ValueOrNil)), bodies[i], chain)
		}
	}
	return node(at, neutral.Block, node(at, neutral.Declare, subject, tested), chain)
}

// withoutLastBreak returns the statements of a case, and whether it ends without falling into the next.
func withoutLastBreak(statements []js_ast.Stmt) (kept []js_ast.Stmt, ends bool) {
	if len(statements) == 0 {
		return nil, false
	}
	before := slices.Clip(statements[:len(statements)-1])
	switch last := statements[len(before)].Data.(type) {
	case *js_ast.SBreak:
		return before, true
	case *js_ast.SBlock:
		inner, ends := withoutLastBreak(last.Stmts)
		return append(before, inner...), ends
	case *js_ast.SReturn, *js_ast.SThrow, *js_ast.SContinue:
		return statements, true
	}
	return statements, false
}
