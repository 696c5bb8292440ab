package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
)

// glob tests a subject against a pattern of case or [[.
func (l *lowerer) glob(subject *node, pattern *syntax.Word) *node {
	switch {
	case pattern.Lit() == "*":
		return truth(true)
	case hasGlob(pattern):
		return neutral.With(neutral.Match, neutral.Glob, subject, l.word(pattern))
	}
	return op(neutral.Equal, subject, l.word(pattern))
}

// test lowers what stands in [[ ]].
func (l *lowerer) test(e syntax.TestExpr) *node {
	switch e := e.(type) {
	case *syntax.Word:
		return op(neutral.Not, isEmpty(l.word(e)))
	case *syntax.ParenTest:
		return l.test(e.X)
	case *syntax.UnaryTest:
		if operand, ok := e.X.(*syntax.Word); ok && e.Op != syntax.TsNot {
			return l.at(e, unaryTest(e.Op.String(), l.word(operand)))
		}
		return op(neutral.Not, l.test(e.X))
	case *syntax.BinaryTest:
		return l.at(e, l.binaryTest(e))
	}
	return op(neutral.Unknown)
}

func (l *lowerer) binaryTest(e *syntax.BinaryTest) *node {
	left, isWord := e.X.(*syntax.Word)
	right, isAlsoWord := e.Y.(*syntax.Word)
	switch sign := e.Op.String(); {
	case sign == "&&":
		return op(neutral.And, l.test(e.X), l.test(e.Y))
	case sign == "||":
		return op(neutral.Or, l.test(e.X), l.test(e.Y))
	case !isWord || !isAlsoWord:
		return op(neutral.Unknown)
	case sign == "=~":
		return neutral.With(neutral.Match, neutral.Regexp, l.word(left), l.pattern(right))
	case sign == "==" || sign == "=":
		return l.glob(l.word(left), right)
	case sign == "!=":
		return op(neutral.Not, l.at(e, l.glob(l.word(left), right)))
	}
	return comparison(e.Op.String(), l.word(left), l.word(right))
}

// pattern lowers a regular expression, whose backslashes stay.
func (l *lowerer) pattern(w *syntax.Word) *node {
	var parts []*node
	for _, part := range w.Parts {
		parts = append(parts, l.part(part, verbatim)...)
	}
	return concat(parts)
}

func unaryTest(sign string, operand *node) *node {
	switch {
	case sign == "-z":
		return isEmpty(operand)
	case sign == "-n":
		return op(neutral.Not, isEmpty(operand))
	case sign == "-t": // a hook's streams are no terminals
		return truth(false)
	case text.Among(sign, "-f -d -e -r -s -x -w -L -h"):
		return neutral.With(neutral.Open, neutral.Testing, operand)
	}
	return op(neutral.Unknown)
}

func comparison(sign string, left, right *node) *node {
	switch sign {
	case "=", "==", "-eq":
		return op(neutral.Equal, left, right)
	case "!=", "-ne":
		return op(neutral.Not, op(neutral.Equal, left, right))
	case "-lt":
		return op(neutral.Less, left, right)
	case "-gt":
		return op(neutral.Less, right, left)
	case "-ge":
		return op(neutral.Not, op(neutral.Less, left, right))
	case "-le":
		return op(neutral.Not, op(neutral.Less, right, left))
	}
	return op(neutral.Block, left, right, op(neutral.Unknown))
}

// bracketTest lowers the command [, which is also called test.
func (l *lowerer) bracketTest(c *syntax.CallExpr) *node {
	words := c.Args[1:]
	if c.Args[0].Lit() == "[" && len(words) > 0 {
		words = words[:len(words)-1]
	}
	return l.at(c, l.testOf(words))
}

func (l *lowerer) testOf(words []*syntax.Word) *node {
	const longestTest = 64
	if len(words) > longestTest {
		return op(neutral.Unknown)
	}
	for i, joiner := range []neutral.Op{neutral.Or, neutral.And} {
		if at := slices.IndexFunc(words, func(w *syntax.Word) bool { return w.Lit() == []string{"-o", "-a"}[i] }); at > 0 {
			return op(joiner, l.testOf(words[:at]), l.testOf(words[at+1:]))
		}
	}
	switch {
	case len(words) > 1 && words[0].Lit() == "!":
		return op(neutral.Not, l.testOf(words[1:]))
	case len(words) == 1:
		return op(neutral.Not, isEmpty(l.word(words[0])))
	case len(words) == 2:
		return l.at(words[1], unaryTest(words[0].Lit(), l.word(words[1])))
	case len(words) == 3:
		return l.at(words[2], comparison(words[1].Lit(), l.word(words[0]), l.word(words[2])))
	}
	return op(neutral.Block, op(neutral.List, l.words(words)...), op(neutral.Unknown))
}
