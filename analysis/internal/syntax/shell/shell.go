// Package shell finds the scripts that a shell command or an argument list runs, through interpreters,
// launchers, cd and nested shells. It runs nothing, and says "unknown" wherever only a run could tell.
package shell

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// The shell parser recurses and backtracks, so it sees only text within these limits.
const (
	longest      = 32 << 10 // bytes
	deepest      = 48       // open brackets
	deepestShell = 3        // sh -c inside sh -c
)

// Parse reads shell text, of one line or many. Text that does not parse gives only an Error.
func Parse(src string) *model.Shell {
	shell := ParseScripts(src)
	if slices.ContainsFunc(shell.Programs, func(p *model.Script) bool { return p.Span.Start > 0 }) {
		if at := ownLookup().FindStringIndex(src); at != nil {
			shell.Programs = slices.DeleteFunc(shell.Programs, func(p *model.Script) bool { return p.Span.Start > at[0] })
		}
	}
	return shell
}

// ParseScripts is a quicker Parse, whose Programs may include some that the command looks up in its own way.
func ParseScripts(src string) *model.Shell {
	w := walker{state: newState(), src: src, escape: asIs, posix: true}
	w.run()
	return w.shell
}

// Argv reads a program and its arguments, which no shell expands. Each Script's Arg says which of them names it.
func Argv(args []string) *model.Shell {
	w := walker{state: newState(), escape: asIs}
	w.execute(arguments(args), context{})
	return w.shell
}

func arguments(args []string) []word {
	words := make([]word, len(args))
	for i, arg := range args {
		words[i] = argument(i, arg)
	}
	return words
}

// Locate looks a script up. base is the folder that the command starts in, and roots gives the folder that
// a Root or DirRoot stands for, or ""; it may be nil. Span and Rewrite are left for the caller to fill in.
func Locate(s *model.Script, files model.FS, base string, roots func(name string) string) *model.Reference {
	ref := &model.Reference{Role: model.ScriptReference, Written: s.Path, Base: base}
	root, dir := s.DirRoot, s.Dir
	if s.Root != "" || path.IsAbs(s.Path) {
		root, dir = s.Root, ""
	}
	if root != "" {
		if base = ""; roots != nil {
			base = roots(root)
		}
	}
	if s.Unknown || base == "" || hasDrive(s.Path) && !filepath.IsAbs(s.Path) {
		return ref
	}
	if dir = filepath.FromSlash(dir); filepath.IsAbs(dir) {
		base = ""
	}
	if ref.Resolve(files, filepath.Join(base, dir)); ref.Presence == model.Missing {
		for _, extension := range impliedExtensions(s.Interpreter) {
			if entry := files.Stat(ref.Path + extension); entry.Exists() {
				ref.Path, ref.Entry = ref.Path+extension, entry
				break
			}
		}
	}
	return ref
}

func hasDrive(p string) bool { return len(p) > 2 && p[1] == ':' && (p[2] == '/' || p[2] == '\\') }

// A parser holds buffers of some kilobytes.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

func parse(src string) (*syntax.File, error) {
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(src), "")
	if err != nil && strings.Contains(src, "((") { // two subshells to sh, arithmetic to bash
		if posix, posixErr := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(src), ""); posixErr == nil {
			return posix, nil
		}
	}
	return file, err
}

func withinLimits(src string) bool {
	if len(src) > longest {
		return false
	}
	open := 0
	for i := range len(src) {
		switch src[i] {
		case '(', '{', '[':
			if open++; open > deepest {
				return false
			}
		case ')', '}', ']':
			open = max(open-1, 0)
		}
	}
	return true
}

// run reads the walker's text.
func (w *walker) run() {
	if !withinLimits(w.src) {
		w.shell.TooLarge = true
		return
	}
	file, err := parse(w.src)
	if err != nil {
		w.shell.Error = w.syntaxError(err)
		return
	}
	w.statements(file.Stmts, w.outer)
	w.inspect(file)
	if w.depth == 0 {
		w.shell.Prints, w.shell.OnFailure = w.output(file.Stmts), w.fallbackOutput(file.Stmts)
	}
}

func (w *walker) syntaxError(err error) *model.Message {
	at, cause := 0, err.Error()
	if fault, ok := errors.AsType[syntax.ParseError](err); ok {
		at, cause = int(fault.Pos.Offset()), fault.Text
	} else if foreign, ok := errors.AsType[syntax.LangError](err); ok {
		at, cause = int(foreign.Pos.Offset()), "sh has no "+foreign.Feature
	}
	at = min(at, max(len(w.src)-1, 0))
	end := len(w.src)
	if blank := strings.IndexAny(w.src[at:], " \t\n"); blank > 0 {
		end = at + blank
	}
	cause = strings.Replace(cause, "reached EOF", "it ends", 1)
	return &model.Message{Span: w.outerSpan(text.Span{Start: at, End: end}), Text: text.Printable(text.Shorten(cause, 120))}
}
