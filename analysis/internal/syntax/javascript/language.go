// Package javascript lowers hook scripts in JavaScript and TypeScript to the neutral form.
//
// The parser is esbuild's. Its public API gives no syntax tree, so it comes from a module that exports it unchanged.
package javascript

import (
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ije/esbuild-internal/config"
	"github.com/ije/esbuild-internal/js_ast"
	"github.com/ije/esbuild-internal/js_parser"
	"github.com/ije/esbuild-internal/logger"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
)

const (
	largestSource = 1 << 20
	deepestTree   = 500
)

var errTooDeep = errors.New("the code is too large, or nested too deeply")

//go:embed library.txt
var definitions string

var language = sync.OnceValue(func() *neutral.Language {
	return (&neutral.Language{Lower: lower, Locate: locate, EmptyIsTrue: true}).Define(definitions)
})

// Language describes JavaScript and TypeScript, as Node.js, Bun and Deno run them.
func Language() *neutral.Language { return language() }

func lower(name, source string) (*neutral.Node, error) {
	if len(source) > largestSource {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB for JavaScript", largestSource>>20)
	}
	// Code on a command line, or in a file with no extension, may be either. TypeScript reads nearly all JavaScript.
	isTypeScript := !slices.Contains([]string{".js", ".mjs", ".cjs"}, filepath.Ext(name))
	if nestsTooDeeply(source) || isTypeScript && guessesTooOften(source) {
		return nil, errTooDeep
	}
	if filepath.Ext(name) == ".json" { // settings, which may hold anything by the time the hook runs
		return neutral.New(neutral.Block, neutral.New(neutral.Declare, neutral.Var(neutral.Exports), neutral.New(neutral.Unknown))), nil
	}
	file := logger.Source{Contents: source, IdentifierName: "script"}
	tree, err := parse(file, isTypeScript)
	if err != nil {
		return nil, err
	}
	l := newLowerer(file, &tree)
	module := l.module()
	if l.tooDeep {
		return nil, errTooDeep
	}
	return module, nil
}

func parse(file logger.Source, isTypeScript bool) (tree js_ast.AST, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the JavaScript parser failed: %v", cause)
		}
	}()
	log := logger.NewDeferLog(logger.DeferLogNoVerboseOrDebug, nil)
	options := config.Options{TS: config.TSOptions{Parse: isTypeScript}}
	tree, ok := js_parser.Parse(log, file, js_parser.OptionsFromConfig(&options))
	for _, message := range log.Done() {
		if at := message.Data.Location; message.Kind == logger.Error && at != nil {
			start := text.NewLines(file.Contents).Offset(text.Position{Line: at.Line - 1}, text.CodePoints) + at.Column
			span := text.Span{Start: min(start, len(file.Contents)), End: min(start+at.Length, len(file.Contents))}
			return tree, &neutral.SyntaxError{Message: message.Data.Text, Span: span}
		}
	}
	if !ok {
		return tree, errors.New("the code is not valid JavaScript")
	}
	return tree, nil
}

// nestsTooDeeply spares the parser, which has no limit of its own, a source that would exhaust its stack.
// Each level takes a bracket, an operator or a word. A string can hide one that ends a level, so all of them are counted too.
func nestsTooDeeply(source string) bool {
	const mostOpen, mostBrackets, mostInAll = 3000, 15_000, 60_000
	open, sinceComma, brackets, all := 0, 0, 0, 0
	for i, c := range []byte(source) {
		switch {
		case c == '(' || c == '[' || c == '{':
			open, brackets, all = open+1, brackets+1, all+1
		case c == ')' || c == ']' || c == '}':
			open = max(open-1, 0)
		case c == ',' || c == ';':
			sinceComma = 0
		case strings.IndexByte("!~-+=?.<:*`", c) >= 0, c <= ' ' && i > 0 && source[i-1] >= 'a':
			sinceComma, all = sinceComma+1, all+1
		}
		if open+sinceComma > mostOpen || brackets > mostBrackets || all > mostInAll {
			return true
		}
	}
	return false
}

var ambiguousArrow = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\?\s*\([^?]*\)\s*:[^?]*=>`) })

// guessesTooOften reports whether a statement has many an "a ? (b) : c => d". Each that lies in another doubles the parser's work.
func guessesTooOften(source string) bool {
	const most = 12
	for statement := range strings.SplitSeq(source, ";") {
		if strings.Count(statement, "=>") > most && len(ambiguousArrow().FindAllStringIndex(statement, most+1)) > most {
			return true
		}
	}
	return false
}

// locate finds only the script's own modules. A package is a library.
func locate(module, from, _ string) []string {
	path := filepath.FromSlash(module)
	if strings.HasPrefix(module, ".") {
		path = filepath.Join(from, path)
	} else if !filepath.IsAbs(path) {
		return nil
	}
	switch extension := filepath.Ext(path); extension {
	case ".js", ".mjs", ".cjs": // TypeScript names a module by what it compiles to
		return []string{path, strings.TrimSuffix(path, "js") + "ts"}
	case ".ts", ".mts", ".cts", ".json":
		return []string{path}
	}
	return []string{path + ".js", path + ".ts", path + ".mjs", path + ".cjs", path + ".json", filepath.Join(path, "index.js"), filepath.Join(path, "index.ts")}
}
