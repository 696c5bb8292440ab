package shell

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
)

type node = neutral.Node

// Language returns sh and bash, for reading whole scripts.
func Language() *neutral.Language { return &neutral.Language{Lower: lower, Command: meaningOf} }

// Limits on a script, beyond which the parser's recursion would cost too much.
const (
	longestScript = 512 << 10
	deepestScript = 200
)

// lastStatus is the variable $?.
const lastStatus = "?"

func lower(_, source string) (*node, error) {
	if len(source) > longestScript || nesting(source) > deepestScript {
		return nil, errors.New("the script is too long or too deeply nested")
	}
	file, err := parse(source)
	if err != nil {
		return nil, asMistake(err, source)
	}
	l := lowerer{source: source, keepsStatus: strings.Contains(source, "$?")}
	return l.block(file.Stmts), nil
}

// asMistake vouches only for an error of quotes or keywords. In other ways the parser is stricter than bash, and zsh has forms of its own.
func asMistake(err error, source string) error {
	var stop syntax.ParseError
	says := func(words string) bool { return strings.Contains(stop.Text, words) }
	if !errors.As(err, &stop) || strings.Contains(source, "zsh") || !says("closing quote") && !says("must end with") && !says("can only be used") {
		return err
	}
	start := min(int(stop.Pos.Offset()), len(source))
	return &neutral.SyntaxError{Message: stop.Text, Span: text.Span{Start: start, End: min(start+1, len(source))}}
}

// nesting returns how deep the brackets of a text go.
func nesting(source string) (most int) {
	open := 0
	for i := range len(source) {
		switch source[i] {
		case '(', '{', '[':
			open++
			most = max(most, open)
		case ')', '}', ']':
			open = max(open-1, 0)
		}
	}
	return most
}

type lowerer struct {
	source      string
	keepsStatus bool
	depth       int
}

func op(o neutral.Op, kids ...*node) *node { return neutral.New(o, kids...) }

func truth(holds bool) *node { return neutral.With(neutral.Bool, strconv.FormatBool(holds)) }

func integer(n int) *node { return neutral.With(neutral.Number, strconv.Itoa(n)) }

func (l *lowerer) at(where syntax.Node, n *node) *node {
	n.Span = spanOf(where, l.source)
	return n
}

func (l *lowerer) block(statements []*syntax.Stmt) *node {
	block := op(neutral.Block)
	for _, s := range statements {
		n := l.statement(s)
		if l.keepsStatus {
			n = op(neutral.Block, op(neutral.Assign, neutral.Var(lastStatus), n), neutral.Var(lastStatus))
		}
		block.Kids = append(block.Kids, n)
	}
	return block
}

func (l *lowerer) statement(s *syntax.Stmt) *node {
	if l.depth >= deepestScript {
		return op(neutral.Unknown)
	}
	l.depth++
	defer func() { l.depth-- }()
	var n *node
	if call, ok := s.Cmd.(*syntax.CallExpr); !ok || len(call.Args) != 1 || call.Args[0].Lit() != "exec" {
		n = l.command(s.Cmd)
	}
	for _, r := range slices.Backward(s.Redirs) {
		n = l.redirect(r, n)
	}
	switch {
	case n == nil:
		return truth(true)
	case s.Background:
		return op(neutral.Block, op(neutral.Feed, neutral.Str(""), op(neutral.Subshell, n)), truth(true))
	case s.Negated:
		return op(neutral.Not, n)
	}
	return n
}

// redirect wraps a command, or for a nil one changes the streams of the whole script.
func (l *lowerer) redirect(r *syntax.Redirect, command *node) *node {
	fd := ""
	if r.N != nil {
		fd = r.N.Value
	}
	isInput := command != nil && (fd == "" || fd == "0")
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		if isInput {
			return op(neutral.Feed, l.hereDocument(r), command)
		}
	case syntax.WordHdoc:
		if isInput {
			return op(neutral.Feed, l.word(r.Word), command)
		}
	case syntax.RdrIn:
		if isInput {
			return op(neutral.Feed, l.at(r, neutral.With(neutral.Open, neutral.Reading, l.word(r.Word))), command)
		}
	case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob, syntax.DplOut:
		if fd == "" || fd == "1" {
			return op(neutral.Redirect, l.at(r, neutral.With(neutral.Open, neutral.Writing, l.word(r.Word))), command)
		}
	}
	return command
}

func (l *lowerer) command(c syntax.Command) *node {
	switch c := c.(type) {
	case *syntax.CallExpr:
		return l.call(c)
	case *syntax.BinaryCmd:
		return l.binary(c)
	case *syntax.Block:
		return l.block(c.Stmts)
	case *syntax.Subshell:
		return op(neutral.Subshell, l.block(c.Stmts))
	case *syntax.IfClause:
		return l.choice(c)
	case *syntax.CaseClause:
		return l.cases(c)
	case *syntax.WhileClause:
		condition := l.condition(c.Cond)
		if c.Until {
			condition = op(neutral.Not, condition)
		}
		return op(neutral.While, condition, l.block(c.Do))
	case *syntax.ForClause:
		return l.loop(c)
	case *syntax.FuncDecl:
		if c.Name != nil {
			return op(neutral.Assign, neutral.Var(c.Name.Value+"()"), l.at(c, op(neutral.Func, l.statement(c.Body))))
		}
	case *syntax.DeclClause:
		return l.declaration(c)
	case *syntax.TestClause:
		return l.test(c.X)
	case *syntax.ArithmCmd:
		return l.holds(c.X)
	case *syntax.LetClause:
		return l.arithmetic(c)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return l.statement(c.Stmt)
		}
	}
	return op(neutral.Unknown)
}

// condition leaves a lone test bare, so that its variables can be narrowed.
func (l *lowerer) condition(statements []*syntax.Stmt) *node {
	if len(statements) == 1 && (!l.keepsStatus || isTest(statements[0])) {
		return l.statement(statements[0])
	}
	return l.block(statements)
}

func (l *lowerer) binary(c *syntax.BinaryCmd) *node {
	left, right := l.statement(c.X), l.statement(c.Y)
	if l.keepsStatus && !isTest(c.X) {
		right = op(neutral.Block, op(neutral.Assign, neutral.Var(lastStatus), op(neutral.Unknown)), right)
	}
	switch {
	case c.Op == syntax.AndStmt:
		return op(neutral.And, left, right)
	case c.Op != syntax.OrStmt:
		return op(neutral.Feed, op(neutral.Capture, op(neutral.Subshell, left)), op(neutral.Subshell, right))
	case !isTest(c.X): // what follows a command that failed handles an error
		right = op(neutral.Try, op(neutral.Throw), right)
	}
	return op(neutral.Or, left, right)
}

// isTest reports whether a statement fails as an answer, and not as an error.
func isTest(s *syntax.Stmt) bool {
	switch c := s.Cmd.(type) {
	case *syntax.TestClause:
		return true
	case *syntax.BinaryCmd:
		return isTest(c.Y)
	case *syntax.CallExpr:
		return len(c.Args) > 0 && text.Among(c.Args[0].Lit(), "[ test grep egrep")
	}
	return false
}

func (l *lowerer) choice(c *syntax.IfClause) *node {
	if len(c.Cond) == 0 {
		return l.block(c.Then)
	}
	n := op(neutral.If, l.condition(c.Cond), l.block(c.Then))
	if c.Else != nil {
		n.Kids = append(n.Kids, l.choice(c.Else))
	}
	return n
}

func (l *lowerer) cases(c *syntax.CaseClause) *node {
	whole, subject := op(neutral.Block), l.word(c.Word)
	if subject.Op != neutral.Name {
		kept := neutral.Var("<case " + c.Pos().String() + ">")
		whole.Kids, subject = append(whole.Kids, op(neutral.Assign, kept, subject)), kept
	}
	last := whole
	for _, item := range c.Items {
		var test *node
		for _, pattern := range slices.Backward(item.Patterns) {
			if one := l.at(pattern, l.glob(subject, pattern)); test == nil {
				test = one
			} else {
				test = op(neutral.Or, one, test)
			}
		}
		next := op(neutral.If, test, l.block(item.Stmts))
		last.Kids, last = append(last.Kids, next), next
	}
	return whole
}

func (l *lowerer) loop(c *syntax.ForClause) *node {
	words, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		return op(neutral.While, l.arithmetic(c.Loop), l.block(c.Do))
	}
	items := neutral.Var(neutral.Positional)
	if words.InPos.IsValid() {
		items = op(neutral.List, l.words(words.Items)...)
	}
	if slices.ContainsFunc(words.Items, func(w *syntax.Word) bool { return hasGlob(w) || hasSubstitution(w) }) {
		items = op(neutral.Block, items, op(neutral.Unknown))
	}
	return op(neutral.Each, neutral.Var(words.Name.Value), items, l.block(c.Do))
}
