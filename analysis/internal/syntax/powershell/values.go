package powershell

import (
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

// unary reads a value with the operators and casts before it, and the members after it.
func (p *parser) unary() *neutral.Node {
	defer p.restore(p.depth)
	p.deeper()
	switch start := p.lines(); {
	case p.take("!"), p.keyword("-not"):
		return p.node(start, neutral.Not, p.unary())
	case p.keyword("-join"):
		return p.node(start, neutral.Join, asList(p.unary()), neutral.Str(""))
	case p.take(","):
		return p.node(start, neutral.List, p.unary())
	case p.take("++"), p.take("--"):
		return p.forget(start, p.unary())
	case p.keyword("-split"), p.keyword("-bnot"), p.take("+"):
		return p.node(start, neutral.Unknown, p.unary())
	case p.take("-"):
		operand := p.unary()
		if operand.Op == neutral.Number && !strings.HasPrefix(operand.Text, "-") {
			return p.with(start, neutral.Number, "-"+operand.Text)
		}
		return p.node(start, neutral.Unknown, operand)
	case p.sees("["):
		return p.typed()
	}
	return p.members(p.at, p.primary())
}

// typed reads a cast, or a type and its members.
func (p *parser) typed() *neutral.Node {
	start, name := p.at, p.typeName()
	if end := p.at; p.sees("::") || !p.startsOperand() {
		p.at = end
		return p.members(start, p.with(start, neutral.Name, "["+name+"]"))
	}
	operand := p.unary()
	switch name {
	case "void":
		return p.node(start, neutral.Block, operand, p.node(start, neutral.Null))
	case "bool":
		return p.node(start, neutral.Not, p.node(start, neutral.Not, operand))
	case "string", "int", "long", "regex", "pscustomobject", "psobject", "ordered", "hashtable", "array", "string[]", "object[]":
		return operand
	}
	if operand.Op == neutral.Name { // it may be about to be assigned
		return operand
	}
	return p.node(start, neutral.Unknown, operand)
}

func (p *parser) startsOperand() bool {
	p.blanks()
	return p.isAt(`$(@'"[`) || isDigit(p.peek())
}

func (p *parser) primary() *neutral.Node {
	defer p.restore(p.depth)
	p.deeper()
	switch start := p.at; {
	case p.take("$("):
		return p.with(start, neutral.Collect, neutral.Unwrap, p.statementsTo(")"))
	case p.take("@("):
		return p.node(start, neutral.List, p.items(p.statementsTo(")"))...)
	case p.take("@{"):
		return p.hashtable(start)
	case p.take("("):
		inner := p.statementValue()
		p.expect(")")
		return inner
	case p.sees("{"):
		return p.function(start, nil, neutral.Assign)
	case p.isAt(`'"`), p.sees("@'"), p.sees(`@"`):
		return p.quoted()
	case p.sees("$"):
		return p.variable()
	case isDigit(p.peek()):
		digits := p.while(isDigit)
		if p.while(isInName) != "" || !p.sees("..") && p.take(".") && p.while(isInName) != "" {
			return p.node(start, neutral.Unknown)
		}
		return p.with(start, neutral.Number, digits)
	}
	p.fail("a value is missing")
	return nil
}

// items returns the items of @(...), which has those of each statement in it.
func (p *parser) items(block *neutral.Node) []*neutral.Node {
	var items []*neutral.Node
	for _, s := range block.Kids {
		value := valueOf(s)
		switch value.Op {
		case neutral.List:
			items = append(items, value.Kids...)
		case neutral.String, neutral.Number, neutral.Object, neutral.Concat:
			items = append(items, value)
		default:
			items = append(items, neutral.New(neutral.Spread, asList(value)))
		}
	}
	return items
}

// asList makes a lone value a list of one, as PowerShell does wherever it wants a list.
func asList(value *neutral.Node) *neutral.Node {
	return neutral.New(neutral.Call, neutral.Var("asList"), value)
}

func (p *parser) hashtable(start int) *neutral.Node {
	var pairs []*neutral.Node
	for p.separators(); !p.take("}"); p.separators() {
		from := p.at
		key := p.memberName()
		p.expect("=")
		pairs = append(pairs, p.node(from, neutral.Pair, key, p.statementValue()))
	}
	return p.node(start, neutral.Object, pairs...)
}

func (p *parser) memberName() *neutral.Node {
	if start := p.at; isLetter(p.peek()) {
		return p.with(start, neutral.String, p.while(isInName))
	}
	return p.primary()
}

// members reads the properties, indexes and method calls that follow a value.
func (p *parser) members(start int, value *neutral.Node) *neutral.Node {
	defer p.restore(p.depth)
	for ; ; p.deeper() {
		switch {
		case p.sees(".."), p.sees(".\\"), p.sees("./"):
			return value
		case p.take("::"):
			value = p.member(start, value, true)
		case p.take("."), p.take("?."):
			value = p.member(start, value, false)
		case p.take("["), p.take("?["):
			index := p.expression()
			p.expect("]")
			value = p.node(start, neutral.Get, value, index)
		case p.take("++"), p.take("--"):
			return p.forget(start, value)
		default:
			return value
		}
	}
}

func (p *parser) member(start int, value *neutral.Node, isStatic bool) *neutral.Node {
	p.lines()
	key := p.memberName()
	folded, isCall := strings.ToLower(key.Text), p.isAt("({")
	if isStatic || isCall {
		key.Text = folded
	}
	member := p.node(start, neutral.Get, value, key)
	switch {
	case p.sees("{"): // .Where{...}
		return p.node(start, neutral.Call, member, p.primary())
	case isCall:
		p.at++
		args := []*neutral.Node{member}
		for p.lines(); !p.take(")"); p.lines() {
			args = append(args, p.binary(0, false))
			p.lines()
			p.take(",")
		}
		return p.node(start, neutral.Call, args...)
	case folded == "count" || folded == "length":
		return p.node(start, neutral.Length, value)
	case folded == "keys":
		return p.node(start, neutral.Keys, value)
	case folded == "values":
		return p.node(start, neutral.Values, value)
	case folded == "psobject": // no field of the value, but a way into all of them
		return p.node(start, neutral.Unknown, value)
	}
	return member
}
