package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// inspect collects the variables that a shell's text expands, and the syntax in it that POSIX lacks.
func (w *walker) inspect(file *syntax.File) {
	var quotes *syntax.DblQuoted
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Name != nil && (node.Value == nil || !strings.Contains(w.span(node.Value).In(w.src), node.Name.Value)) {
				w.sets(node.Name.Value)
			}
		case *syntax.DblQuoted:
			quotes = node
		case *syntax.ParamExp:
			if quotes != nil && len(quotes.Parts) == 1 && quotes.Parts[0] == node {
				w.expansion(node, quotes)
			} else {
				w.expansion(node, node)
			}
		}
		if w.posix && node != nil {
			w.bashism(node)
		}
		return true
	})
	if w.depth == 0 {
		w.tidyVariables()
	}
}

func (w *walker) expansion(p *syntax.ParamExp, whole syntax.Node) {
	switch {
	case isPlain(p):
		w.shell.Variables = append(w.shell.Variables, model.Variable{Name: p.Param.Value, Span: w.outerSpan(w.span(whole))})
	case p.Param != nil && p.Exp != nil:
		w.sets(p.Param.Value)
	}
}

// tidyVariables drops those that the command takes care of, and those that both an outer and an inner shell saw.
func (w *walker) tidyVariables() {
	all := w.shell.Variables
	slices.SortStableFunc(all, func(a, b model.Variable) int { return a.Span.Start - b.Span.Start })
	w.shell.Variables = nil
	end := 0
	for _, v := range all {
		if !w.set[v.Name] && v.Span.Start >= end {
			v.Moved, end = w.firstCD >= 0 && v.Span.Start >= w.firstCD, v.Span.End
			w.shell.Variables = append(w.shell.Variables, v)
		}
	}
}

func (w *walker) bashism(node syntax.Node) {
	what, instead, at := bashismIn(node)
	if what == "" {
		return
	}
	span := w.span(at)
	if blank := strings.IndexAny(span.In(w.src), " \n"); blank > 0 {
		span.End = span.Start + blank
	}
	w.shell.Bashisms = append(w.shell.Bashisms, model.Message{Span: w.outerSpan(span), Text: what, Help: instead})
}

func bashismIn(node syntax.Node) (what, instead string, at syntax.Node) {
	switch n := node.(type) {
	case *syntax.TestClause:
		what, instead = "[[ ]]", "[ ] or case"
	case *syntax.ArithmCmd, *syntax.CStyleLoop, *syntax.LetClause:
		what, instead = "an arithmetic command", "$(( ))"
	case *syntax.ProcSubst:
		what, instead = "process substitution", "a pipe"
	case *syntax.ArrayExpr:
		what = "an array"
	case *syntax.ExtGlob:
		what = "an extended glob"
	case *syntax.SglQuoted:
		what, instead = when(n.Dollar, "$'…'"), "printf"
	case *syntax.FuncDecl:
		what, instead = when(n.RsrvWord, `the keyword "function"`), "name() { …; }"
	case *syntax.DeclClause:
		what, instead = when(!text.Among(n.Variant.Value, "export readonly local"), n.Variant.Value), "a plain assignment"
	case *syntax.Assign:
		what = when(n.Append, "+=")
	case *syntax.BinaryCmd:
		what, instead = when(n.Op == syntax.PipeAll, "|&"), "2>&1 |"
	case *syntax.Redirect:
		if what, instead = when(n.Op == syntax.WordHdoc, "<<<"), "a pipe from printf"; n.Op == syntax.RdrAll || n.Op == syntax.AppAll {
			what, instead = n.Op.String(), ">file 2>&1"
		}
	case *syntax.ParamExp:
		what = when(isBashExpansion(n), "this form of ${…}")
	case *syntax.CallExpr:
		return bashBuiltin(n.Args)
	}
	return what, instead, node
}

func isBashExpansion(p *syntax.ParamExp) bool {
	changesCase := p.Exp != nil && strings.ContainsAny(p.Exp.Op.String(), "^,@")
	return p.Repl != nil || p.Slice != nil || p.Index != nil || p.Excl || changesCase
}

func bashBuiltin(args []*syntax.Word) (what, instead string, at syntax.Node) {
	if len(args) == 0 {
		return "", "", nil
	}
	name := args[0].Lit()
	switch name {
	case "source":
		return `"source"`, `"."`, args[0]
	case "pushd", "popd", "shopt", "mapfile", "readarray", "disown":
		return `"` + name + `"`, "", args[0]
	}
	for i, arg := range args[1:] {
		switch s := arg.Lit(); {
		case s == "==" && (name == "[" || name == "test"):
			return "== in a test", "=", arg
		case s == "pipefail" && name == "set":
			return "pipefail", "", arg
		case s == "-e" && name == "echo" && i == 0:
			return "echo -e", "printf", arg
		}
	}
	return "", "", nil
}

func when(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}
