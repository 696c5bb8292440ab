package powershell

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

// Only a command's definition says which of its parameters take no value. These are the common ones.
const commonSwitches = " append ashashtable casesensitive compress debug directory file force noenumerate nonewline parent leaf passthru quiet raw recurse resolve simplematch stream unique verbose wait "

// pathCommands take paths, and nothing else in which a backslash matters.
const pathCommands = " join-path test-path split-path resolve-path get-content get-childitem set-location push-location cd new-item import-module "

// valueOf returns what a statement writes, as a value.
func valueOf(statement *neutral.Node) *neutral.Node {
	switch {
	case statement.Op == neutral.Yield:
		return statement.Kids[0]
	case statement.Op == neutral.Run:
		return &neutral.Node{Op: neutral.Run, Kids: statement.Kids, Span: statement.Span}
	case statement.Op == neutral.Start:
		return &neutral.Node{Op: neutral.Capture, Kids: []*neutral.Node{statement}, Span: statement.Span}
	case statement.Op == neutral.Declare && statement.Kids[0].Op == neutral.Name:
		return &neutral.Node{Op: neutral.Block, Kids: []*neutral.Node{statement, statement.Kids[0]}, Span: statement.Span}
	case statement.Op == neutral.Assign:
		return statement
	}
	return &neutral.Node{Op: neutral.Collect, Text: neutral.Unwrap, Kids: []*neutral.Node{statement}, Span: statement.Span}
}

// chain reads pipelines joined by && and ||, which go by a status that is not followed.
func (p *parser) chain() *neutral.Node {
	start, steps := p.at, []*neutral.Node{p.pipeline()}
	for p.next("&&") || p.next("||") {
		steps = append(steps, neutral.Maybe(p.statement()))
	}
	if len(steps) == 1 {
		return steps[0]
	}
	return p.node(start, neutral.Block, steps...)
}

func (p *parser) pipeline() *neutral.Node {
	defer p.restore(p.depth)
	start := p.at
	var stage *neutral.Node
	if p.isAt(`$(@'"[{!-+,`) || isDigit(p.peek()) {
		value := p.expression()
		if assignment := p.assignment(start, value); assignment != nil {
			return assignment
		}
		if stage = value; strings.HasPrefix(p.src[start:], "(") || value.Op != neutral.Declare && value.Op != neutral.Assign {
			stage = p.node(start, neutral.Yield, value)
		}
		stage = p.redirected(stage)
	} else {
		stage = p.command(nil)
	}
	for ; p.seesPipe(); p.deeper() {
		p.lines()
		stage = p.command(valueOf(stage))
	}
	return stage
}

// seesPipe reads a pipe, which may start the next line.
func (p *parser) seesPipe() bool {
	before := p.at
	if p.lines(); !p.sees("||") && p.take("|") {
		return true
	}
	p.at = before
	return false
}

// redirection reads one, if it comes next, and says whether it takes the output away.
func (p *parser) redirection() (found, takesOutput bool) {
	before := p.at
	p.blanks()
	stream := p.while(func(c byte) bool { return isDigit(c) || c == '*' })
	if !p.take(">") {
		p.at = before
		return false, false
	}
	if p.take(">"); p.take("&") {
		p.while(isDigit)
	} else {
		p.blanks()
		p.argument()
	}
	return true, stream == "" || stream == "1" || stream == "6" || stream == "*"
}

func (p *parser) redirected(statement *neutral.Node) *neutral.Node {
	result := statement
	for found, takesOutput := p.redirection(); found; found, takesOutput = p.redirection() {
		if takesOutput {
			result = silenced(statement)
		}
	}
	return result
}

// silenced also takes away what Write-Host prints, which is stream 6.
func silenced(statement *neutral.Node) *neutral.Node {
	return neutral.New(neutral.Redirect, neutral.New(neutral.Stderr), valueOf(statement))
}

// command reads a command and its arguments. input is what is piped to it, or nil.
func (p *parser) command(input *neutral.Node) *neutral.Node {
	start := p.at
	isSourced := p.take(". ")
	isInvoked := p.take("&") || isSourced
	p.blanks()
	callee := p.argument()
	var args []*neutral.Node
	isSilenced := false
	for !p.endsCommand() {
		if found, takesOutput := p.redirection(); found {
			isSilenced = isSilenced || takesOutput
		} else {
			args = append(args, p.parameterOrArgument())
		}
	}
	statement := p.invoke(start, callee, args, input)
	switch {
	case isSourced && callee.Op != neutral.Func:
		return p.node(start, neutral.Include, withSlashes(callee))
	case !isInvoked && callee.Op != neutral.String && callee.Op != neutral.Concat:
		p.fail("a command is missing")
	case isSilenced:
		return silenced(statement)
	}
	return statement
}

// endsCommand skips to the next argument. If there is none, it reads nothing.
func (p *parser) endsCommand() bool {
	before := p.at
	if p.blanks(); p.at < len(p.src) && !p.isAt("\n;|&)}") {
		return false
	}
	p.at = before
	return true
}

func (p *parser) invoke(start int, callee *neutral.Node, args []*neutral.Node, input *neutral.Node) *neutral.Node {
	name := strings.ToLower(callee.Text)
	if strings.Contains(pathCommands, " "+name+" ") {
		for _, arg := range args {
			withSlashes(arg)
		}
	}
	if isScript(callee) {
		return p.with(start, neutral.Start, neutral.PowerShell, withSlashes(callee), p.node(start, neutral.List, asWords(args)...))
	}
	isCmdlet := library().Library["&"+name] != nil
	if callee.Op == neutral.String && isProgram(name) {
		words := p.node(start, neutral.List, append([]*neutral.Node{withSlashes(callee)}, asWords(args)...)...)
		if input != nil {
			words.Kids = append(words.Kids, p.node(start, neutral.Unknown, input))
		}
		return p.with(start, neutral.Run, neutral.Inherit, words)
	}
	if callee.Op == neutral.String {
		callee = &neutral.Node{Op: neutral.Name, Text: "&" + name, Span: callee.Span}
	}
	if input != nil {
		args = append(args, p.with(start, neutral.Keyword, "input", input))
	}
	call := p.node(start, neutral.Yield, p.node(start, neutral.Call, slices.Insert(args, 0, callee)...))
	if isCmdlet && name != "foreach-object" && name != "%" {
		return call
	}
	return p.node(start, neutral.Block, call) // a function writes as it goes, and returns nothing
}

func isScript(path *neutral.Node) bool {
	if path.Op == neutral.Concat {
		path = path.Kids[len(path.Kids)-1]
	}
	return path.Op == neutral.String && strings.HasSuffix(strings.ToLower(path.Text), ".ps1")
}

// isProgram tells a program from a function, which may come from another file.
func isProgram(name string) bool {
	const common = " bash cargo cmd docker dotnet gh git go node npm npx pnpm powershell pwsh py python python3 sh uv yarn "
	return strings.ContainsAny(name, `./\`) || strings.Contains(common, " "+name+" ")
}

// asWords undoes the pairing of parameters with their values, which a program knows nothing of.
func asWords(args []*neutral.Node) []*neutral.Node {
	var words []*neutral.Node
	for _, arg := range args {
		if arg.Op == neutral.Keyword {
			words, arg = append(words, neutral.Str("-"+arg.Text)), arg.Kids[0]
		}
		if arg.Op != neutral.Bool {
			words = append(words, arg)
		}
	}
	return words
}

func (p *parser) parameterOrArgument() *neutral.Node {
	start := p.at
	if !p.take("-") || !isLetter(p.peek()) {
		p.at = start
		return p.commaList(start, p.argument(), p.argument)
	}
	name := strings.ToLower(p.while(func(c byte) bool { return isInWord(c) && c != ':' }))
	isSwitch := p.switches[name] || strings.Contains(commonSwitches, " "+name+" ")
	value := p.with(start, neutral.Bool, "true")
	if p.take(":") || !isSwitch && !p.endsCommand() && !p.isAt("->") && !p.sees("2>") {
		value = p.commaList(p.blanks(), p.argument(), p.argument)
	}
	if name == "literalpath" || name == "filepath" {
		name = "path"
	}
	return p.with(start, neutral.Keyword, name, value)
}

func (p *parser) argument() *neutral.Node {
	start := p.at
	switch {
	case p.sees("@") && p.at+1 < len(p.src) && isLetter(p.src[p.at+1]): // a table of parameters
		return p.node(start, neutral.Spread, p.node(start, neutral.Unknown, p.variable()))
	case p.isAt(`$(@'"{`):
		value := p.members(start, p.primary())
		if !p.isAt(`\/`) {
			return value
		}
		return p.node(start, neutral.Concat, value, p.bareword())
	}
	word := p.bareword()
	if p.at == start {
		p.fail("an argument is missing")
	}
	if word.Op == neutral.String && strings.Trim(word.Text, "0123456789") == "" {
		word.Op = neutral.Number
	}
	return word
}
