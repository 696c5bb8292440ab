package javascript

import (
	"strings"

	"github.com/ije/esbuild-internal/js_ast"
	"github.com/ije/esbuild-internal/logger"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

func (l *lowerer) function(at logger.Loc, fn js_ast.Fn) *neutral.Node {
	defer func(outer bool) { l.broke = outer }(l.broke)
	var params, steps []*neutral.Node
	for i, arg := range fn.Args {
		target := l.binding(arg.Binding)
		if target.Op != neutral.Name {
			whole := temporary(arg.Binding.Loc, "argument")
			steps, target = append(steps, node(arg.Binding.Loc, neutral.Declare, target, whole)), whole
		}
		param := with(arg.Binding.Loc, neutral.Param, target.Text)
		if arg.DefaultOrNil.Data != nil {
			param.Kids = append(param.Kids, l.value(arg.DefaultOrNil))
		}
		if fn.HasRestArg && i == len(fn.Args)-1 {
			param = node(arg.Binding.Loc, neutral.Spread, param)
		}
		params = append(params, param)
	}
	body := l.block(fn.Body.Loc, fn.Body.Block.Stmts)
	body.Kids = append(steps, body.Kids...)
	if fn.IsGenerator { // the inner function keeps a return from ending the collecting
		body = node(at, neutral.Return, node(at, neutral.Collect, node(at, neutral.Call, node(at, neutral.Func, body))))
	}
	return node(at, neutral.Func, append(params, body)...)
}

func (l *lowerer) class(at logger.Loc, class js_ast.Class) *neutral.Node {
	defer func(outer string) { l.baseConstructor = outer }(l.baseConstructor)
	var members []*neutral.Node
	if class.ExtendsOrNil.Data != nil {
		base, name := l.value(class.ExtendsOrNil), temporary(at, "base")
		l.baseConstructor = name.Text
		members = append(members, node(at, neutral.Spread, base), node(at, neutral.Declare, name, node(at, neutral.Get, base, neutral.Str(neutral.Constructor))))
	}
	for _, p := range class.Properties {
		key := l.value(p.Key)
		switch {
		case key.Op != neutral.String || p.Kind == js_ast.PropertySetter:
		case p.Kind.IsMethodDefinition():
			method := l.value(p.ValueOrNil)
			if method.Text = key.Text; p.Kind == js_ast.PropertyGetter {
				method.Text = neutral.Getter + key.Text
			} else if key.Text == "constructor" {
				method.Text = neutral.Constructor
			}
			members = append(members, method)
		default:
			members = append(members, node(p.Loc, neutral.Declare, neutral.Var(key.Text), l.value(p.InitializerOrNil)))
		}
	}
	return node(at, neutral.Class, members...)
}

func (l *lowerer) call(at logger.Loc, callee js_ast.Expr, args []js_ast.Expr, end logger.Loc) *neutral.Node {
	if name := l.dotted(callee); (name == "require" || name == "__require") && len(args) == 1 {
		return closed(l.computedImport(at, args[0]), end)
	}
	if method, ok := callee.Data.(*js_ast.EDot); ok && method.Name == "catch" && len(args) == 1 {
		// A promise is its value here, so a failure has to be caught on the way to it.
		result := temporary(method.NameLoc, "settled")
		return node(at, neutral.Block, node(at, neutral.Declare, result, node(at, neutral.Null)),
			node(at, neutral.Try, node(at, neutral.Assign, result, l.value(method.Target)),
				node(at, neutral.Assign, result, node(args[0].Loc, neutral.Call, l.value(args[0]), node(at, neutral.Unknown)))),
			result)
	}
	if l.dotted(callee) == "console.log" && len(args) > 1 && strings.HasPrefix(l.file.Contents[args[0].Loc.Start+1:], "%") { // a format
		return node(at, neutral.Write, node(at, neutral.Stdout), closed(node(at, neutral.Unknown, l.values(args)...), end))
	}
	function := l.value(callee)
	if function.Op == neutral.Get && function.Kids[0].Op == neutral.Name && function.Kids[1].Text == "shift" {
		return neutral.Shift(function.Kids[0])
	}
	if len(args) > 1 && l.lastName(callee) == "readSync" { // it fills its buffer
		file := closed(node(at, neutral.Open, l.value(args[0])), end)
		file.Text = neutral.Reading
		return node(at, neutral.Block, node(at, neutral.Assign, l.value(args[1]), node(at, neutral.Read, file)), node(at, neutral.Unknown))
	}
	if _, isSuper := callee.Data.(*js_ast.ESuper); isSuper {
		function = node(at, neutral.Get, neutral.Var(neutral.Self), neutral.Str(l.baseConstructor))
	}
	call := closed(node(at, neutral.Call, append([]*neutral.Node{function}, l.values(args)...)...), end)
	if earlier := function.Kid(0); isListener(call, "data") && function.Op == neutral.Get && isListener(earlier, "end") { // as in block
		earlier.Kids[1], earlier.Kids[2], call.Kids[1], call.Kids[2] = call.Kids[1], call.Kids[2], earlier.Kids[1], earlier.Kids[2]
	}
	return call
}

// lastName returns the name of a member or a variable, or "".
func (l *lowerer) lastName(e js_ast.Expr) string {
	if dot, ok := e.Data.(*js_ast.EDot); ok {
		return dot.Name
	}
	return l.dotted(e)
}

// dotted returns a name such as "process" or "process.exitCode" as it is written, or "" for anything longer.
// It serves the few names that act as syntax.
func (l *lowerer) dotted(e js_ast.Expr) string {
	suffix := ""
	if dot, ok := e.Data.(*js_ast.EDot); ok {
		e, suffix = dot.Target, "."+dot.Name
	}
	switch d := e.Data.(type) {
	case *js_ast.EIdentifier:
		return l.tree.Symbols[d.Ref.InnerIndex].OriginalName + suffix
	case *js_ast.EImportIdentifier:
		return l.tree.Symbols[d.Ref.InnerIndex].OriginalName + suffix
	}
	return ""
}
