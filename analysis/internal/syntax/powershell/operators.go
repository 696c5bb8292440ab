package powershell

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

func (p *parser) expression() *neutral.Node {
	defer p.restore(p.depth)
	p.deeper()
	start := p.lines()
	value := p.binary(0, true)
	if !p.next("? ") {
		return value
	}
	yes := p.expression()
	p.expect(":")
	return p.node(start, neutral.If, value, yes, p.expression())
}

// binary reads operands joined by operators that bind more tightly than the given strength.
func (p *parser) binary(strength int, takesCommas bool) *neutral.Node {
	defer p.restore(p.depth)
	start := p.lines()
	left := p.unary()
	if takesCommas {
		left = p.commaList(start, left, p.unary)
	}
	for ; ; p.deeper() {
		before := p.at
		op, binds := p.operator()
		if binds <= strength {
			p.at = before
			return left
		}
		left = p.operate(start, op, left, p.binary(binds, takesCommas))
	}
}

func (p *parser) commaList(start int, first *neutral.Node, item func() *neutral.Node) *neutral.Node {
	items := []*neutral.Node{first}
	for p.next(",") {
		p.lines()
		items = append(items, item())
	}
	if len(items) == 1 {
		return first
	}
	return p.node(start, neutral.List, items...)
}

// operator reads one, and says how tightly it binds: 0 if there is none.
func (p *parser) operator() (op string, strength int) {
	start := p.blanks()
	if p.take("-") && isLetter(p.peek()) {
		switch op = strings.ToLower(p.while(isLetter)); op {
		case "and", "or", "xor":
			return op, 1
		case "f":
			return op, 6
		}
		return op, 2
	}
	p.at = start
	for i, symbols := range [][]string{{"??"}, {"+", "-"}, {"*", "/", "%", ".."}} {
		for _, symbol := range symbols {
			if p.take(symbol) {
				if p.isAt("=>") {
					return "", 0
				}
				return symbol, 3 + i
			}
		}
	}
	return "", 0
}

func (p *parser) operate(start int, op string, left, right *neutral.Node) *neutral.Node {
	switch op {
	case "and":
		return p.node(start, neutral.And, left, right)
	case "or":
		return p.node(start, neutral.Or, left, right)
	case "??":
		return p.node(start, neutral.Default, left, right)
	case "+":
		return p.node(start, neutral.Add, left, right)
	case "join":
		return p.node(start, neutral.Join, asList(left), right)
	case "split":
		if right.Op == neutral.String && (right.Text == "\r?\n" || right.Text == `\r?\n`) {
			right.Text = "\n"
		}
		return p.node(start, neutral.Split, left, right)
	case "replace", "creplace", "ireplace":
		return p.node(start, neutral.Alter, left, right)
	case "is", "isnot":
		return p.negated(op == "isnot", p.typeTest(start, left, right.Text))
	case "gt", "le":
		return p.negated(op == "le", p.node(start, neutral.Less, right, left))
	case "lt", "ge":
		return p.negated(op == "ge", p.node(start, neutral.Less, left, right))
	}
	return p.comparison(start, op, left, right)
}

// comparison lowers an operator such as -eq or -cnotlike. One ignores case unless it starts with c.
func (p *parser) comparison(start int, op string, left, right *neutral.Node) *neutral.Node {
	manner := neutral.IgnoreCase
	if !slices.Contains([]string{"contains", "in"}, op) {
		if strings.HasPrefix(op, "c") {
			manner = ""
		}
		if strings.HasPrefix(op, "c") || strings.HasPrefix(op, "i") {
			op = op[1:]
		}
	}
	op, isNegated := strings.CutPrefix(op, "not")
	switch op {
	case "eq", "ne":
		return p.negated(op == "ne", p.with(start, neutral.Equal, manner, left, right))
	case "contains":
		return p.negated(isNegated, p.with(start, neutral.Contains, manner, left, right))
	case "in":
		return p.negated(isNegated, p.with(start, neutral.Contains, manner, right, left))
	case "like":
		if manner != "" {
			left, right = p.with(start, neutral.Alter, neutral.Lower, left), p.with(start, neutral.Alter, neutral.Lower, right)
		}
		return p.negated(isNegated, p.with(start, neutral.Match, neutral.Glob, left, right))
	case "match":
		if manner != "" && right.Op == neutral.String {
			right.Text = "(?i)" + right.Text
		} else if manner != "" {
			right = p.node(right.Span.Start, neutral.Concat, neutral.Str("(?i)"), right)
		}
		return p.negated(isNegated, p.with(start, neutral.Match, neutral.Regexp, left, right))
	}
	return p.node(start, neutral.Unknown, left, right)
}

func (p *parser) negated(isNegated bool, test *neutral.Node) *neutral.Node {
	if isNegated {
		return p.node(test.Span.Start, neutral.Not, test)
	}
	return test
}

func (p *parser) typeTest(start int, value *neutral.Node, name string) *neutral.Node {
	switch name {
	case "[string]":
		return p.with(start, neutral.IsType, "string", value)
	case "[array]":
		return p.with(start, neutral.IsType, "list", value)
	}
	return p.node(start, neutral.Block, value, p.node(start, neutral.Unknown))
}

// assignment reads the rest of one, if an assignment operator follows the target. If not, it returns nil.
func (p *parser) assignment(start int, target *neutral.Node) *neutral.Node {
	for _, op := range []string{"", "+", "-", "*", "/", "%", "??"} {
		if p.next(op + "=") {
			value := p.statementValue()
			if op != "" {
				value = p.operate(start, op, target, value)
			}
			return p.set(start, target, value)
		}
	}
	return nil
}

// set returns a statement that writes nothing, and whose value is the one that was set.
func (p *parser) set(start int, target, value *neutral.Node) *neutral.Node {
	switch {
	case target.Op == neutral.Get, target.Op == neutral.Name && strings.Contains(target.Span.In(p.src), ":"): // $script:x
		return p.node(start, neutral.Assign, target, value)
	case target.Op == neutral.Name, target.Op == neutral.List:
		return p.node(start, p.setter, target, value)
	}
	return p.node(start, neutral.Declare, neutral.Var("<discarded>"), value)
}

// forget lowers ++ and --.
func (p *parser) forget(start int, target *neutral.Node) *neutral.Node {
	return p.set(start, target, p.node(start, neutral.Unknown, target))
}
