package script

import (
	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// machine follows one handler's command through every branch that it may take. It runs nothing: each
// expression gives a value, which lists what it may be, and each thing of note goes into the trace.
type machine struct {
	*reading
	operations []operation
	frame
	*process

	log    []change
	ended  bool // the present path has jumped or exited
	steps  int
	budget int
	depth  int

	active  map[*neutral.Node]int // how many calls of each function are under way
	nesting int                   // of processes

	printed    *cell // the last output on each path
	pending    *cell // the start of a reply that is printed piece by piece
	said       *cell // the last message on either stream
	isSwitched *cell // whether the path is taken only if a switch is set
	cwd        *cell

	payloadInput *cell // the standard input that Antigravity gives
	outputs      []*output
	copies       map[*thing]bool  // the names of the files that hold just the payload
	lastRun      []string         // the words of the latest program that is not followed
	lastRead     *model.FieldRead // the latest read of a field
	packages     map[string]value // the modules below a package that has no file
}

// frame is what a call, a loop or a redirection changes, and puts back when it ends.
type frame struct {
	source  *source
	scope   *scope
	caller  site // the script's own call, while a library's code runs
	onError bool

	returnTo, breakTo, continueTo, throwTo, exitTo *landing

	stdin   *cell
	stdout  sink
	yieldTo *thing
}

type operation func(*machine, *neutral.Node) value

// deepest bounds the evaluator's own recursion.
const deepest = 1500

func (m *machine) eval(n *neutral.Node) value {
	if m.spend(1); m.ended {
		return nil
	}
	switch {
	case n == nil:
		return null
	case m.depth > deepest:
		m.trace.Incomplete = true
		return unknown
	}
	m.depth++
	v := m.operations[n.Op](m, n)
	if m.depth--; len(v) == 0 && !m.ended {
		return unknown
	}
	return v
}

// within evaluates n, and puts the frame back afterwards.
func (m *machine) within(outer frame, n *neutral.Node) value {
	v := m.eval(n)
	m.frame = outer
	return v
}

// siteOf returns the place of a node, or for a library's node that of the script's call.
func (m *machine) siteOf(n *neutral.Node) site {
	if n == nil || n.Span.End == 0 {
		return m.caller
	}
	return site{m.source, n.Span, m.onError}
}

func (m *machine) language() *neutral.Language { return m.source.language }

func (m *machine) inShell() bool { return m.language().Command != nil }

func (m *machine) evalUnknown(n *neutral.Node) value {
	var operands []value
	for _, kid := range n.Kids {
		operands = append(operands, m.eval(kid))
	}
	return m.lose(operands)
}

func (m *machine) evalScalar(n *neutral.Node) value {
	if n.Text == hole && n.Span.End > 0 && m.source.outer != nil { // a shell has pasted a value into this code
		if pasted := m.source.outer.heldAt(n.Span.Start); pasted != nil && pasted.kind == kindField {
			return value{pasted}
		}
	}
	t := &thing{kind: kindNumber, text: n.Text, at: m.siteOf(n)}
	if n.Op == neutral.String {
		if t.kind = kindText; n.Span.End > 0 {
			t.pieces = []piece{{text.Span{End: len(n.Text)}, t.at}}
		}
	}
	return value{t}
}

// unary returns an operation that treats each alternative of its operand alike.
func unary(f func(*machine, *thing) value) operation {
	return func(m *machine, n *neutral.Node) value {
		return m.eval(n.Kid(0)).each(func(t *thing) value { return f(m, t) })
	}
}

func constant(v value) operation { return func(*machine, *neutral.Node) value { return v } }

func operations() []operation {
	type m = machine
	firstKid := func(m *m, n *neutral.Node) value { return m.eval(n.Kid(0)) }
	return []operation{
		neutral.Unknown: (*m).evalUnknown, neutral.Null: constant(null), neutral.Number: (*m).evalScalar, neutral.String: (*m).evalScalar,
		neutral.Bool: func(_ *m, n *neutral.Node) value { return boolean(n.Text == "true", n.Text != "true") },
		neutral.List: (*m).evalList, neutral.Object: (*m).evalObject, neutral.Pair: (*m).evalUnknown, neutral.Spread: (*m).evalUnknown,
		neutral.Name: (*m).evalName, neutral.Get: (*m).evalGet,

		neutral.Not: (*m).evalNot, neutral.And: (*m).evalAndOr, neutral.Or: (*m).evalAndOr, neutral.Default: (*m).evalDefault,
		neutral.Equal: (*m).evalEqual, neutral.Less: (*m).evalLess, neutral.Contains: (*m).evalContains, neutral.Match: (*m).evalMatch,
		neutral.IsType: (*m).evalIsType, neutral.Add: (*m).evalAdd, neutral.Concat: (*m).evalConcat,

		neutral.Block: (*m).evalBlock, neutral.Scope: (*m).evalScope, neutral.Declare: (*m).evalAssign, neutral.Assign: (*m).evalAssign,
		neutral.If: (*m).evalIf, neutral.Each: (*m).evalEach, neutral.While: (*m).evalWhile, neutral.Break: (*m).evalBreak,
		neutral.Continue: (*m).evalBreak, neutral.Return: (*m).evalReturn, neutral.Throw: (*m).evalThrow, neutral.Try: (*m).evalTry,
		neutral.Yield: (*m).evalYield, neutral.Collect: (*m).evalCollect,

		neutral.Func: (*m).evalFunc, neutral.Param: constant(unknown), neutral.Call: (*m).evalCall, neutral.Keyword: firstKid,
		neutral.Class: (*m).evalClass, neutral.Import: (*m).evalImport,

		neutral.Stdin: (*m).evalStream, neutral.Stdout: (*m).evalStream, neutral.Stderr: (*m).evalStream, neutral.Open: (*m).evalOpen,
		neutral.Read: unary((*m).read), neutral.Write: (*m).evalWrite, neutral.Exit: (*m).evalExit,
		neutral.Env: constant(value{{kind: kindEnv}}), neutral.Options: (*m).evalOptions, neutral.Args: (*m).evalArgs,
		neutral.ScriptPath: (*m).evalScriptPath, neutral.IsMain: (*m).evalIsMain, neutral.Cwd: (*m).evalCwd, neutral.Chdir: (*m).evalChdir,
		neutral.Run: (*m).evalRun, neutral.ParseJSON: unary((*m).parseJSON), neutral.ToJSON: (*m).evalToJSON,
		neutral.JoinPath: (*m).evalJoinPath, neutral.Dirname: unary((*m).dirname), neutral.Basename: unary((*m).basename),
		neutral.Absolute: unary((*m).absolute), neutral.Alter: (*m).evalAlter, neutral.Split: (*m).evalSplit, neutral.Join: (*m).evalJoin,
		neutral.Keys: unary((*m).keys), neutral.Values: unary((*m).values), neutral.Append: (*m).evalAppend, neutral.Merge: (*m).evalMerge,
		neutral.Length: (*m).evalLength, neutral.Slice: (*m).evalSlice,

		neutral.Command: (*m).evalCommand, neutral.Capture: (*m).evalCapture, neutral.Feed: (*m).evalFeed, neutral.Redirect: (*m).evalRedirect,
		neutral.Subshell: (*m).evalSubshell, neutral.Start: (*m).evalStart, neutral.Inline: (*m).evalInline, neutral.Include: (*m).evalInclude,
		neutral.Eval: (*m).evalEval,
	}
}
