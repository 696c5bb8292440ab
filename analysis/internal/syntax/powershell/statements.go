package powershell

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

func (p *parser) separators() {
	for p.lines(); p.take(";"); {
		p.lines()
	}
}

// statements reads up to a closing bracket, or to the end.
func (p *parser) statements() *neutral.Node {
	start := p.at
	var all []*neutral.Node
	for p.separators(); p.at < len(p.src) && !p.isAt(")}"); p.separators() {
		all = append(all, p.statement())
	}
	return p.node(start, neutral.Block, all...)
}

func (p *parser) statementsTo(closer string) *neutral.Node {
	all := p.statements()
	p.expect(closer)
	return all
}

func (p *parser) block() *neutral.Node {
	p.expect("{")
	return p.statementsTo("}")
}

func (p *parser) statementValue() *neutral.Node { return valueOf(p.statement()) }

func (p *parser) condition() *neutral.Node {
	p.expect("(")
	test := p.statementValue()
	p.expect(")")
	return test
}

func (p *parser) statement() *neutral.Node {
	defer p.restore(p.depth)
	p.deeper()
	start := p.lines()
	if p.take(":") { // a loop's label
		p.word()
		p.lines()
	}
	switch word := strings.ToLower(p.while(func(c byte) bool { return isInName(c) || c == '-' })); word {
	case "if":
		return p.ifStatement(start)
	case "foreach", "for", "while", "do":
		return p.loop(start, word)
	case "switch":
		return p.switchStatement(start)
	case "try":
		return p.try(start)
	case "function", "filter":
		return p.functionStatement(start)
	case "return", "exit", "throw", "break", "continue":
		return p.leave(start, word)
	case "begin", "process", "end":
		return p.block()
	case "class", "enum", "trap":
		p.while(func(c byte) bool { return c != '{' })
		p.skipBrackets('{', '}')
		return p.node(start, neutral.Block)
	case "using":
		p.while(func(c byte) bool { return c != '\n' })
		return p.node(start, neutral.Block)
	}
	p.at = start
	return p.chain()
}

func (p *parser) ifStatement(start int) *neutral.Node {
	p.deeper()
	parts := []*neutral.Node{p.condition(), p.block()}
	if p.keyword("elseif") {
		parts = append(parts, p.ifStatement(p.at))
	} else if p.keyword("else") {
		parts = append(parts, p.block())
	}
	return p.node(start, neutral.If, parts...)
}

func (p *parser) loop(start int, word string) *neutral.Node {
	switch word {
	case "while":
		return p.node(start, neutral.While, p.condition(), p.block())
	case "do":
		body := p.block()
		goesOn := p.keyword("while")
		p.keyword("until")
		leave := p.node(start, neutral.If, p.negated(goesOn, p.condition()), p.node(start, neutral.Break))
		return p.node(start, neutral.While, p.with(start, neutral.Bool, "true"), p.node(start, neutral.Block, body, leave))
	case "for": // its counter is not followed
		p.expect("(")
		head := p.statementsTo(")")
		return p.node(start, neutral.Block, p.node(start, neutral.Collect, head), p.node(start, neutral.While, p.node(start, neutral.Unknown), p.block()))
	}
	p.expect("(")
	if p.lines(); !p.sees("$") {
		p.fail("a variable is missing")
	}
	item := p.variable()
	p.keyword("in")
	items := asList(p.statementValue())
	p.expect(")")
	return p.node(start, neutral.Each, item, items, p.block())
}

func (p *parser) switchStatement(start int) *neutral.Node {
	op := "eq"
	for p.next("-") {
		switch p.word() {
		case "regex":
			op = "match"
		case "wildcard":
			op = "like"
		}
	}
	subject := p.condition()
	item := &neutral.Node{Op: neutral.Name, Text: "_", Span: subject.Span}
	var arms []*neutral.Node
	chain := p.node(start, neutral.Block)
	p.expect("{")
	for p.separators(); !p.take("}"); p.separators() {
		p.deeper()
		if p.keyword("default") {
			chain = p.block()
			continue
		}
		from, test := p.at, p.argument()
		if test.Op == neutral.Func {
			test = valueOf(p.node(from, neutral.Call, test, item))
		} else {
			test = p.comparison(from, op, item, test)
		}
		arms = append(arms, p.node(from, neutral.If, test, p.block()))
	}
	for _, arm := range slices.Backward(arms) {
		arm.Kids, chain = append(arm.Kids, chain), arm
	}
	return p.node(start, neutral.Each, item, p.node(start, neutral.List, subject), chain)
}

func (p *parser) try(start int) *neutral.Node {
	body := p.block()
	var handler, finally *neutral.Node
	for p.keyword("catch") {
		p.deeper()
		p.while(func(c byte) bool { return c != '{' })
		caught := p.node(p.at, neutral.Block, neutral.New(neutral.Declare, neutral.Var("_"), neutral.New(neutral.Unknown)), p.block())
		if handler != nil {
			caught = p.node(start, neutral.If, neutral.New(neutral.Unknown), handler, caught)
		}
		handler = caught
	}
	if p.keyword("finally") {
		finally = p.block()
	}
	return p.node(start, neutral.Try, body, handler, finally)
}

func (p *parser) leave(start int, word string) *neutral.Node {
	given := p.node(start, neutral.Yield, p.node(start, neutral.Null))
	if !p.endsCommand() {
		given = p.statement()
	}
	switch word {
	case "return":
		return p.node(start, neutral.Block, given, p.node(start, neutral.Return))
	case "exit":
		return p.node(start, neutral.Exit, p.node(start, neutral.Default, valueOf(given), p.with(start, neutral.Number, "0")))
	case "throw":
		return p.node(start, neutral.Throw, valueOf(given))
	case "break":
		return p.node(start, neutral.Break)
	}
	return p.node(start, neutral.Continue)
}

func (p *parser) functionStatement(start int) *neutral.Node {
	p.blanks()
	name := p.word()
	var params []*neutral.Node
	if p.next("(") {
		params = p.parameters()
	}
	fn := p.function(start, params, neutral.Declare)
	fn.Text = "&" + name[strings.LastIndex(name, ":")+1:]
	return fn
}

// function reads the body of a function, or a script block, whose first argument is $_ unless it names its own.
func (p *parser) function(start int, params []*neutral.Node, setter neutral.Op) *neutral.Node {
	defer func(outer neutral.Op) { p.setter = outer }(p.setter)
	p.setter = setter
	p.expect("{")
	params = append(params, p.paramBlock()...)
	if len(params) == 0 && setter == neutral.Assign {
		params = append(params, neutral.With(neutral.Param, "_"))
	}
	params = append(params, neutral.New(neutral.Spread, neutral.With(neutral.Param, "args")), neutral.With(neutral.Param, "input"))
	body := p.statementsTo("}")
	for _, param := range params {
		if p.piped[param] {
			name := neutral.Var(param.Text)
			body.Kids = slices.Insert(body.Kids, 0, neutral.New(neutral.Declare, name, neutral.New(neutral.Default, name, neutral.Var("input"))))
		}
	}
	return p.node(start, neutral.Func, append(params, body)...)
}

// paramBlock reads param(...) and the attributes before it, if they come next.
func (p *parser) paramBlock() []*neutral.Node {
	before := p.at
	for p.lines(); p.sees("["); p.lines() {
		p.typeName()
	}
	if !p.keyword("param") {
		p.at = before
		return nil
	}
	p.expect("(")
	return p.parameters()
}

// parameters reads up to the closing bracket.
func (p *parser) parameters() []*neutral.Node {
	var params []*neutral.Node
	for p.lines(); !p.take(")"); p.lines() {
		var attributes []string
		for ; p.sees("["); p.lines() {
			attributes = append(attributes, p.typeName())
		}
		if !p.sees("$") {
			p.fail("a parameter is missing")
		}
		param := p.with(p.at, neutral.Param, p.variable().Text)
		if p.next("=") {
			param.Kids = append(param.Kids, p.binary(0, false))
		}
		p.switches[param.Text] = slices.Contains(attributes, "switch")
		p.piped[param] = strings.Contains(strings.Join(attributes, " "), "valuefrompipeline")
		params = append(params, param)
		p.lines()
		p.take(",")
	}
	return params
}
