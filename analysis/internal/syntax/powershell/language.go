// Package powershell lowers hook scripts in PowerShell to the neutral form.
//
// No parser for it exists in Go, so this one reads the part of the language that scripts use, and lowers as it reads.
// Names are folded to lower case. That of a command starts with "&", so that it cannot clash with a variable's.
package powershell

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
)

const (
	largestSource = 256 << 10
	deepestTree   = 300
)

//go:embed library.txt
var definitions string

var library = sync.OnceValue(func() *neutral.Language { return new(neutral.Language).Define(definitions) })

// Language describes PowerShell.
func Language() *neutral.Language {
	language := *library()
	language.Lower, language.Locate, language.IgnoresCase = lower, locate, true
	return &language
}

func locate(module, from, _ string) []string { return []string{filepath.Join(from, module)} }

// syntaxError is what the parser panics with, to leave all its levels at once.
type syntaxError string

func lower(_, source string) (script *neutral.Node, err error) {
	if len(source) > largestSource {
		return nil, fmt.Errorf("the file is larger than the limit of %d KiB for PowerShell", largestSource>>10)
	}
	source = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(source) // a carriage return alone ends a line too
	p := &parser{src: source, switches: map[string]bool{}, piped: map[*neutral.Node]bool{}, setter: neutral.Declare}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case syntaxError:
			script, err = nil, fmt.Errorf("line %d: %s", text.NewLines(source).Position(p.at, text.CodePoints).Line+1, cause)
		default:
			panic(cause)
		}
	}()
	start := p.node(p.at, neutral.Block)
	for i, param := range p.paramBlock() {
		given := neutral.New(neutral.Call, neutral.Var("parameter"), neutral.Str(param.Text), neutral.With(neutral.Number, strconv.Itoa(i)))
		if p.piped[param] {
			given = neutral.New(neutral.Read, neutral.New(neutral.Stdin))
		}
		start.Kids = append(start.Kids, neutral.New(neutral.Declare, neutral.Var(param.Text), neutral.New(neutral.Default, given, param.Kid(0))))
	}
	script = p.statements()
	if p.at < len(p.src) {
		p.fail("this bracket closes nothing")
	}
	script.Kids = append(start.Kids, script.Kids...)
	return script, nil
}
