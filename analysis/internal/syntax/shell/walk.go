package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/aglint/aglint/internal/model"
)

// state is what a command and the shells nested in it share.
type state struct {
	shell   *model.Shell
	earlier map[location]*mention
	set     map[string]bool // the variables that the command sets, tests or gives a default
	choices int
	firstCD int // the offset of the first cd in the outermost text, or -1
}

func newState() *state { return &state{shell: &model.Shell{}, firstCD: -1} }

// mention is what the commands so far did with a path.
type mention struct {
	tests          []model.ShellPath
	created, chmod bool
}

// walker follows one shell's text in the order that it runs.
type walker struct {
	*state
	src    string
	arg    int
	place  func(int) int       // maps an offset to the outermost text; nil in that text
	escape func(string) string // writes shell text so that it arrives here; nil when that is not simple
	posix  bool                // the shell may be no more than POSIX
	depth  int
	outer  context
	dir    location
}

// context is what surrounds a statement.
type context struct {
	fallback    bool // something else happens when it fails
	required    bool // nothing more happens when it fails
	exitIgnored bool // the next statement runs, whatever happens
	choice      int
}

func (w *walker) statements(list []*syntax.Stmt, c context) {
	for i, s := range list {
		own := c
		own.exitIgnored = c.exitIgnored || i < len(list)-1 || s.Background || s.Negated
		w.statement(s, own)
	}
}

func (w *walker) statement(s *syntax.Stmt, c context) {
	switch cmd := s.Cmd.(type) {
	case *syntax.CallExpr:
		w.call(cmd, c)
	case *syntax.BinaryCmd:
		w.binary(cmd, c)
	case *syntax.Block:
		w.statements(cmd.Stmts, c)
	case *syntax.Subshell:
		w.subshell(cmd.Stmts, c)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			w.statement(cmd.Stmt, c)
		}
	case *syntax.TestClause:
		w.testClause(cmd)
	default:
		w.branches(cmd, c)
	}
	for _, r := range s.Redirs {
		if r.Op == syntax.RdrOut || r.Op == syntax.AppOut {
			target := w.word(r.Word)
			w.mentionOf(&target).created = true
		}
	}
}

func (w *walker) subshell(list []*syntax.Stmt, c context) {
	dir := w.dir
	w.statements(list, c)
	w.dir = dir
}

func (w *walker) choosing(c context) context {
	if c.choice == 0 {
		w.choices++
		c.choice = w.choices
	}
	return c
}

func (w *walker) binary(cmd *syntax.BinaryCmd, c context) {
	switch first := c; cmd.Op {
	case syntax.AndStmt:
		first.required = true
		w.statement(cmd.X, first)
		w.statement(cmd.Y, c)
	case syntax.OrStmt:
		c = w.choosing(c)
		before, exits := w.dir, isExit(cmd.Y)
		w.statement(cmd.X, context{fallback: true, required: exits, choice: c.choice})
		w.dir.unknown = w.dir.unknown || w.dir != before && !exits
		w.statement(cmd.Y, c)
	default: // a pipeline's status is that of its last command
		first.exitIgnored = true
		w.subshell([]*syntax.Stmt{cmd.X}, first)
		w.subshell([]*syntax.Stmt{cmd.Y}, c)
	}
}

func isExit(s *syntax.Stmt) bool {
	if block, ok := s.Cmd.(*syntax.Block); ok && len(block.Stmts) > 0 {
		s = block.Stmts[len(block.Stmts)-1]
	}
	call, ok := s.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "exit"
}

// branches follows the parts of a compound command, any of which may not run. A function's body is left out.
func (w *walker) branches(cmd syntax.Command, c context) {
	before := w.dir
	c = w.choosing(c)
	condition := context{fallback: true, choice: c.choice}
	branch := func(list []*syntax.Stmt, c context) {
		w.statements(list, c)
		w.dir.unknown = w.dir.unknown || w.dir != before
	}
	switch cmd := cmd.(type) {
	case *syntax.IfClause:
		for ; cmd != nil; cmd = cmd.Else {
			branch(cmd.Cond, condition)
			branch(cmd.Then, c)
		}
	case *syntax.WhileClause:
		branch(cmd.Cond, condition)
		branch(cmd.Do, c)
	case *syntax.ForClause:
		branch(cmd.Do, c)
	case *syntax.CaseClause:
		for _, item := range cmd.Items {
			branch(item.Stmts, c)
		}
	}
}

func (w *walker) call(cmd *syntax.CallExpr, c context) {
	for _, assign := range cmd.Assigns {
		if assign.Value != nil {
			w.substitutions(assign.Value.Parts, c)
		}
	}
	words := make([]word, len(cmd.Args))
	for i, arg := range cmd.Args {
		w.substitutions(arg.Parts, c)
		words[i] = w.word(arg)
	}
	w.execute(words, c)
}

func (w *walker) substitutions(parts []syntax.WordPart, c context) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.DblQuoted:
			w.substitutions(part.Parts, c)
		case *syntax.CmdSubst:
			w.subshell(part.Stmts, context{fallback: c.fallback, exitIgnored: true, choice: c.choice})
		}
	}
}

func (w *walker) testClause(cmd *syntax.TestClause) {
	syntax.Walk(cmd.X, func(node syntax.Node) bool {
		operand, isWord := node.(*syntax.Word)
		if isWord {
			w.tested([]word{w.word(operand)})
		}
		return !isWord
	})
}

func (w *walker) tested(operands []word) {
	const most = 8
	for i := range operands {
		if name := operands[i].root; name != "" && operands[i].rootLen == len(operands[i].text) {
			w.sets(name)
		}
		if m := w.mentionOf(&operands[i]); len(m.tests) < most {
			m.tests = append(m.tests, w.shellPath(&operands[i]))
		}
	}
}

func (s *state) sets(variable string) {
	if s.set == nil {
		s.set = map[string]bool{}
	}
	s.set[variable] = true
}

func (w *walker) mentionOf(operand *word) *mention {
	at := operand.location().from(w.dir)
	if w.earlier == nil {
		w.earlier = map[location]*mention{}
	}
	if w.earlier[at] == nil {
		w.earlier[at] = &mention{}
	}
	return w.earlier[at]
}

func (w *walker) changeDir(to *word, c context) {
	const longestDir = 1024
	if w.firstCD < 0 {
		w.firstCD = w.outerSpan(to.span).End
	}
	folder := w.script(to, c)
	folder.Fallback = c.fallback && !c.required
	w.shell.Folders = append(w.shell.Folders, folder)
	w.dir = to.location().from(w.dir)
	if m := w.earlier[w.dir]; to.text == "-" || m != nil || len(w.dir.path) > longestDir || hasDrive(w.dir.path) {
		w.dir, folder.Unknown = location{unknown: true}, true
	}
}

// found adds a script.
func (w *walker) found(file *word, interpreter string, c context) *model.Script {
	s := w.script(file, c)
	s.Interpreter = interpreter
	w.shell.Scripts = append(w.shell.Scripts, s)
	return s
}

func (w *walker) script(file *word, c context) *model.Script {
	at := file.location()
	whole := at.from(w.dir)
	s := &model.Script{
		ShellPath: w.shellPath(file), Path: at.path, Root: at.root, Dir: w.dir.path, DirRoot: w.dir.root,
		Unknown: whole.unknown || file.text == "", Backslashes: file.hasBackslashes(),
		Fallback: c.fallback, Choice: c.choice, ExitIgnored: c.exitIgnored,
	}
	if m := w.earlier[whole]; m != nil {
		s.Tests, s.Chmod, s.Guarded = slices.Clip(m.tests), m.chmod, m.created || len(m.tests) > 0
	}
	const mostParents = 8
	for range min(strings.Count(whole.path, "/"), mostParents) {
		whole.path = path.Dir(whole.path)
		if m := w.earlier[whole]; m != nil && path.Base(whole.path) != ".." {
			s.Guarded = s.Guarded || m.created || len(m.tests) > 0
		}
	}
	return s
}

// nested follows the text that a word hands to another shell.
func (w *walker) nested(code *word, posix bool, c context) {
	if w.depth == deepestShell {
		return
	}
	inner, outer := *w, w.place
	inner.src, inner.arg, inner.escape, inner.posix, inner.depth, inner.outer = code.text, code.arg, w.escaping(code), posix, w.depth+1, c
	inner.place = func(offset int) int {
		if offset = code.sourceOffset(offset); outer != nil {
			return outer(offset)
		}
		return offset
	}
	fault := w.shell.Error
	if inner.run(); !code.isLiteral() { // the inner shell gets other text than this
		w.shell.Error = fault
	}
}
