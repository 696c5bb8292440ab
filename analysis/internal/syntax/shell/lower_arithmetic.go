package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
)

// holds lowers what stands in (( )), which succeeds unless it comes to 0.
func (l *lowerer) holds(e syntax.ArithmExpr) *node {
	switch e := e.(type) {
	case *syntax.Word:
		return comparison("-ne", l.number(e), neutral.Str("0"))
	case *syntax.UnaryArithm:
		if w, ok := e.X.(*syntax.Word); ok && e.Op == syntax.Not {
			return op(neutral.Not, l.holds(w))
		}
	case *syntax.BinaryArithm:
		if sign := map[string]string{"==": "-eq", "!=": "-ne", "<": "-lt", ">": "-gt", "<=": "-le", ">=": "-ge"}[e.Op.String()]; sign != "" {
			return l.at(e, comparison(sign, l.number(e.X), l.number(e.Y)))
		}
	case nil:
		return truth(false)
	}
	return l.arithmetic(e)
}

// number lowers an operand, in which a bare name is a variable.
func (l *lowerer) number(e syntax.ArithmExpr) *node {
	w, isWord := e.(*syntax.Word)
	switch {
	case !isWord:
		return l.arithmetic(e)
	case syntax.ValidName(w.Lit()):
		return op(neutral.Default, l.at(w, neutral.Var(w.Lit())), neutral.Str("0"))
	}
	return l.word(w)
}

// arithmetic gives an unknown number. It runs the commands within, and makes unknown each variable that it may assign.
func (l *lowerer) arithmetic(n syntax.Node) *node {
	all := op(neutral.Block)
	forget := func(target syntax.ArithmExpr) {
		if w, ok := target.(*syntax.Word); ok && w.Lit() != "" {
			all.Kids = append(all.Kids, op(neutral.Assign, neutral.Var(w.Lit()), op(neutral.Unknown)))
		}
	}
	syntax.Walk(n, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.CmdSubst:
			all.Kids = append(all.Kids, l.substitution(n.Stmts))
			return false
		case *syntax.UnaryArithm:
			forget(n.X)
		case *syntax.BinaryArithm:
			if sign := n.Op.String(); strings.HasSuffix(sign, "=") && !text.Among(sign, "== != <= >=") {
				forget(n.X)
			}
		}
		return true
	})
	all.Kids = append(all.Kids, op(neutral.Unknown))
	return all
}
