package javascript

import (
	"github.com/ije/esbuild-internal/js_ast"
	"github.com/ije/esbuild-internal/logger"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

func (l *lowerer) unary(at logger.Loc, e *js_ast.EUnary) *neutral.Node {
	operand := l.value(e.Value)
	plus := func(n *neutral.Node, step string) *neutral.Node {
		return node(at, neutral.Add, n, with(at, neutral.Number, step))
	}
	switch e.Op {
	case js_ast.UnOpNot:
		return node(at, neutral.Not, operand)
	case js_ast.UnOpVoid:
		return node(at, neutral.Block, operand, node(at, neutral.Null))
	case js_ast.UnOpDelete:
		return l.assign(at, e.Value, node(at, neutral.Null))
	case js_ast.UnOpPreInc:
		return l.assign(at, e.Value, plus(operand, "1"))
	case js_ast.UnOpPreDec:
		return l.assign(at, e.Value, plus(operand, "-1"))
	case js_ast.UnOpPostInc:
		return plus(l.assign(at, e.Value, plus(operand, "1")), "-1")
	case js_ast.UnOpPostDec:
		return plus(l.assign(at, e.Value, plus(operand, "-1")), "1")
	}
	return node(at, neutral.Unknown, operand)
}

func (l *lowerer) assign(at logger.Loc, target js_ast.Expr, value *neutral.Node) *neutral.Node {
	switch l.dotted(target) {
	case "process.exitCode":
		return with(at, neutral.Exit, neutral.AtEnd, value)
	case "console.log": // there is no telling where it writes from now on
		return node(at, neutral.Assign, neutral.Var("console"), node(at, neutral.Unknown))
	}
	return node(at, neutral.Assign, l.target(target), value)
}

func (l *lowerer) binary(at logger.Loc, e *js_ast.EBinary) *neutral.Node {
	switch e.Op {
	case js_ast.BinOpAssign:
		return l.assign(at, e.Left, l.value(e.Right))
	case js_ast.BinOpLooseEq, js_ast.BinOpStrictEq:
		return l.equal(at, e.Left, e.Right)
	case js_ast.BinOpLooseNe, js_ast.BinOpStrictNe:
		return node(at, neutral.Not, l.equal(at, e.Left, e.Right))
	}
	result := operate(at, e.Op, l.value(e.Left), l.value(e.Right))
	if e.Op.BinaryAssignTarget() == js_ast.AssignTargetUpdate {
		return l.assign(at, e.Left, result)
	}
	return result
}

func operate(at logger.Loc, op js_ast.OpCode, left, right *neutral.Node) *neutral.Node {
	switch op {
	case js_ast.BinOpAdd, js_ast.BinOpAddAssign:
		return node(at, neutral.Add, left, right)
	case js_ast.BinOpLogicalAnd, js_ast.BinOpLogicalAndAssign:
		return node(at, neutral.And, left, right)
	case js_ast.BinOpLogicalOr, js_ast.BinOpLogicalOrAssign:
		return node(at, neutral.Or, left, right)
	case js_ast.BinOpNullishCoalescing, js_ast.BinOpNullishCoalescingAssign:
		return node(at, neutral.Default, left, right)
	case js_ast.BinOpLt:
		return node(at, neutral.Less, left, right)
	case js_ast.BinOpGt:
		return node(at, neutral.Less, right, left)
	case js_ast.BinOpLe:
		return node(at, neutral.Not, node(at, neutral.Less, right, left))
	case js_ast.BinOpGe:
		return node(at, neutral.Not, node(at, neutral.Less, left, right))
	case js_ast.BinOpIn:
		return node(at, neutral.Contains, right, left)
	case js_ast.BinOpComma:
		return node(at, neutral.Block, left, right)
	}
	return node(at, neutral.Unknown, left, right)
}

func (l *lowerer) equal(at logger.Loc, left, right js_ast.Expr) *neutral.Node {
	if l.dotted(left) == "require.main" || l.dotted(right) == "require.main" {
		return node(at, neutral.IsMain)
	}
	if _, isReversed := left.Data.(*js_ast.EString); isReversed {
		left, right = right, left
	}
	test, isUnary := left.Data.(*js_ast.EUnary)
	name, isString := right.Data.(*js_ast.EString)
	if !isUnary || !isString || test.Op != js_ast.UnOpTypeof {
		return node(at, neutral.Equal, l.value(left), l.value(right))
	}
	switch subject, kind := l.value(test.Value), decoded(name.Value); kind {
	case "string", "number":
		return with(at, neutral.IsType, kind, subject)
	case "boolean":
		return with(at, neutral.IsType, "bool", subject)
	case "object":
		return node(at, neutral.Or, with(at, neutral.IsType, "object", subject), with(at, neutral.IsType, "list", subject))
	case "undefined":
		return node(at, neutral.Equal, subject, node(at, neutral.Null))
	default:
		return node(at, neutral.And, subject, node(at, neutral.Unknown))
	}
}
