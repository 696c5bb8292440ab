package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Calls returns the programs that shell text needs: those that it neither tests for nor has an alternative to.
// It returns none for text that asks which system it is on.
func Calls(src string) []model.Call { return callsIn(src, 0) }

// CallsOfArgv is Calls for a program and its arguments.
func CallsOfArgv(args []string) []model.Call {
	c := callFinder{walker: walker{state: newState(), escape: asIs}}
	c.command(arguments(args))
	return c.calls
}

// CallsOfText is Calls for a script, which the shell in its #! line runs, or else the given one. It returns none for another language.
func CallsOfText(src, shell string) []model.Call {
	if line, _, _ := strings.Cut(src, "\n"); strings.HasPrefix(line, "#!") {
		words := strings.Fields(line)
		shell = path.Base(words[max(slices.IndexFunc(words, func(word string) bool { return isShell(path.Base(word)) }), 0)])
	}
	if !isShell(shell) {
		return nil
	}
	calls := Calls(src)
	for i := range calls {
		calls[i].IsBash = calls[i].IsBash && shell != "zsh" && shell != "ksh"
	}
	return calls
}

// CallsOfScript is CallsOfText for a script that is not checked as a file of its own. Its calls are placed where ref names it.
func CallsOfScript(s *model.Script, ref *model.Reference, files model.FS) []model.Call {
	if !ref.Exists() || s.Fallback || s.Interpreter != "" && !isShell(s.Interpreter) {
		return nil
	}
	src, _ := files.Read(ref.Path) // what cannot be read shows nothing
	_, src = text.CutBOM(src)
	calls, script := CallsOfText(src, s.Interpreter), &model.File{FileInfo: model.FileInfo{Path: ref.Path}, Text: src}
	for i := range calls {
		calls[i].Script, calls[i].At, calls[i].Span = script, calls[i].Span, ref.Span
	}
	return calls
}

type callFinder struct {
	walker
	calls    []model.Call
	optional []text.Span     // the parts that have an alternative
	tested   map[string]bool // the programs that it looks for, tries or defines
}

func callsIn(src string, depth int) []model.Call {
	asksSystem := func(word string) bool { return strings.Contains(src, word) }
	if depth > deepestShell || !withinLimits(src) || slices.ContainsFunc([]string{"uname", "OSTYPE", "BASH_VERS", "Darwin", "WSL_", "MSYSTEM", "/proc/version"}, asksSystem) {
		return nil
	}
	file, err := parse(src)
	if err != nil {
		return nil
	}
	c := callFinder{walker: walker{state: newState(), src: src, escape: asIs, depth: depth}, tested: map[string]bool{}}
	syntax.Walk(file, c.visit)
	return slices.DeleteFunc(c.calls, func(call model.Call) bool {
		return c.tested[call.Name] || c.tested["g"+call.Name] || slices.ContainsFunc(c.optional, func(span text.Span) bool { return span.Covers(call.Span) })
	})
}

func (c *callFinder) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.BinaryCmd:
		if n.Op == syntax.OrStmt && !isExit(n.Y) {
			c.optional = append(c.optional, c.span(n))
		}
	case *syntax.IfClause:
		if n.Else != nil && len(n.Cond) == 1 { // as in: if stat -c %s . >/dev/null; then …; else …; fi
			if call, ok := n.Cond[0].Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 && len(n.Cond[0].Redirs) > 0 {
				c.tested[call.Args[0].Lit()] = true
			}
		}
	case *syntax.FuncDecl:
		if n.Name != nil {
			c.tested[n.Name.Value] = true
		}
	case *syntax.DeclClause:
		if len(n.Args) > 0 {
			c.add(n.Variant.Value, c.span(n.Variant), c.span(n.Args[0]).In(c.src))
		}
	case *syntax.ParamExp:
		if n.Exp != nil && strings.ContainsAny(n.Exp.Op.String(), "^,") {
			c.add(antigravity.CaseConversion, c.span(n))
		}
	case *syntax.CallExpr:
		words := make([]word, len(n.Args))
		for i, arg := range n.Args {
			words[i] = c.word(arg)
		}
		c.command(words)
	}
	return true
}

func (c *callFinder) add(name string, span text.Span, args ...string) *model.Call {
	c.calls = append(c.calls, model.Call{Name: name, Args: args, Span: span, IsBare: true, IsBash: true})
	return &c.calls[len(c.calls)-1]
}

// command adds a program, and those that it launches.
func (c *callFinder) command(words []word) {
	for len(words) > 0 && (words[0].isLiteral() || hasScriptExtension(words[0].text)) {
		first, args := &words[0], make([]string, len(words)-1)
		for i := range args {
			args[i] = words[i+1].text
		}
		name := first.raw[strings.LastIndexAny(first.raw, `/\`)+1:]
		name = strings.Trim(name, `"'`)
		if c.tested != nil && len(args) > 0 && (text.Among(name, "which type hash where") || name == "command" && text.Among(args[0], "-v -V") || isTestFunction(name)) {
			for _, arg := range args {
				c.tested[arg] = true
			}
		}
		call := c.add(name, first.span, args...)
		call.Arg, call.IsBare = first.arg, first.raw == name
		launcher, isLauncher := launcherNamed(name)
		if !isLauncher || text.Among(name, "npx bunx uv poetry pipenv pdm rye conda mamba micromamba bundle") { // those bring programs of their own
			c.inline(name, words[1:])
			return
		}
		words = c.launched(launcher, words[1:])
	}
}

// isTestFunction recognises what scripts call their wrapper of "command -v".
func isTestFunction(name string) bool {
	return text.Among(strings.TrimPrefix(name, "_"), "has have need require") || strings.Contains(name, "exists") || strings.HasPrefix(name, "has_")
}

// inline adds the calls of the code that a shell is given with -c.
func (c *callFinder) inline(shell string, args []word) {
	i := slices.IndexFunc(args, func(arg word) bool { return text.Among(arg.text, "-c -lc -ec") })
	if !isShell(shell) || i < 0 || i+1 == len(args) {
		return
	}
	code := &args[i+1]
	for _, call := range callsIn(code.text, c.depth+1) {
		call.Span = text.Span{Start: code.sourceOffset(call.Span.Start), End: code.sourceOffset(call.Span.End)}
		call.Arg, call.IsBash = code.arg, call.IsBash && shell != "zsh"
		c.calls = append(c.calls, call)
	}
}

// builtins are run by sh or by cmd.exe itself.
const builtins = `: alias bg break builtin command continue declare disown echo eval exec exit export false fg getopts hash jobs kill let local
	printf pwd read readonly return set shift shopt time times trap true type typeset ulimit umask unalias unset wait
	call copy del dir for if md mkdir move rem ren start`

// ownLookup finds a command that sets PATH, reads other shell code or a profile, or defines a function.
var ownLookup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`PATH=|\(\s*\)|(^|[\n;&|({'"]|then|do)\s*(\.|source|eval|function)\s|sh\s+-(-login|[a-z]*[li])`)
})

// changesPath reports whether a launcher looks for its command in places of its own, as "uv run" does.
func changesPath(launcher string) bool {
	return launcher != "" && !text.Among(launcher, "env exec command nohup setsid time nice ionice stdbuf timeout gtimeout flock")
}

// needs records a command's first word, if it names a program that the machine must have.
func (w *walker) needs(first *word, isKnown bool, c context) {
	isPath := strings.ContainsAny(first.text, `/\`) || first.hasBackslashes()
	switch {
	case !first.isLiteral() || first.text == "" || strings.ContainsAny(first.text, " %="):
	case isPath && isKnown && (path.IsAbs(first.text) || hasDrive(first.text)), !isPath && !hasScriptExtension(first.text) && !text.Among(first.text, builtins):
		use := w.script(first, c)
		use.Path, w.shell.Programs = first.text, append(w.shell.Programs, use)
	}
}
