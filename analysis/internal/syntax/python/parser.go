// Package python gets syntax trees from the machine's Python, and lowers hook scripts to the neutral form.
// The interpreter only parses: nothing in a source is imported or run.
package python

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/aglint/aglint/internal/base/text"
)

const (
	// LargestSource is in bytes. A syntax tree takes about a thousand times the memory of dense source.
	LargestSource = 256 << 10
	idleLimit     = 10 * time.Minute
)

// ErrNotFound says that there is no Python to parse with.
var ErrNotFound = errors.New("no python3 of version 3.8 or later was found on PATH outside the workspace")

// BeyondLimitsError says why Python could not give the tree of a source that may well be valid.
type BeyondLimitsError string

func (e BeyondLimitsError) Error() string { return string(e) }

// Parser keeps one interpreter running, since starting it costs more than parsing. Its zero value is ready to use.
type Parser struct {
	mu      sync.Mutex
	running *process
	found   string // the python3 on PATH that led to it
	chosen  choice // what that was last chosen for
	idle    *time.Timer
}

// choice is all that decides which interpreter runs.
type choice struct{ searchPath, folders string }

// Shared is the parser that policies and hook scripts use.
var Shared = new(Parser)

// Parse returns the tree of a source. No program from inside the given folders is run.
// The error is a *SyntaxError or a BeyondLimitsError if it lies in the source; any other says why no Python could start.
func (p *Parser) Parse(source string, untrustedFolders []string) (*Node, error) {
	if len(source) > LargestSource {
		return nil, BeyondLimitsError(fmt.Sprintf("the file is larger than the limit of %d KiB for Python", LargestSource>>10))
	}
	d, minor, err := p.dump(forPython(source), untrustedFolders)
	switch {
	case err != nil:
		return nil, err
	case d.Error != "":
		return nil, syntaxError(source, d, minor)
	case d.Deep:
		return nil, BeyondLimitsError("the syntax tree is too deep or too large")
	}
	return buildTree(source, d), nil
}

func (p *Parser) dump(source string, folders []string) (d dump, minor int, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	// An interpreter that has been waiting may have been killed meanwhile, so a failure of its is tried again.
	for {
		before := p.running
		if err := p.prepare(folders); err != nil {
			return d, 0, err
		}
		if d, ok := p.running.dump(source); ok {
			return d, p.running.Minor, nil
		}
		isFresh := p.running != before
		if p.stop(); isFresh {
			return d, 0, BeyondLimitsError("Python's parser crashed on this file or took too long")
		}
	}
}

// prepare leaves an interpreter running that the folders have no say in.
func (p *Parser) prepare(folders []string) error {
	if p.idle == nil {
		p.idle = time.AfterFunc(idleLimit, p.Close)
	}
	p.idle.Reset(idleLimit)
	wanted := choice{os.Getenv("PATH"), strings.Join(folders, "\x00")}
	if p.running != nil && p.chosen == wanted {
		return nil
	}
	p.chosen = wanted
	u := distrust(folders)
	candidates := u.interpreters()
	if p.running != nil && slices.Contains(candidates, p.found) && !u.holds(p.running.Executable) {
		return nil
	}
	p.stop()
	dir, err := u.emptyFolder()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for _, p.found = range candidates {
		if p.running = start(p.found, dir, u.environment()); p.running != nil {
			return nil
		}
	}
	return ErrNotFound
}

// Close ends the interpreter. The next Parse starts another.
func (p *Parser) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stop()
}

func (p *Parser) stop() {
	if p.running != nil {
		p.running.stop()
		p.running = nil
	}
}

// forPython returns src as plain UTF-8 with LF endings, with each byte still on its line and in its column.
// A byte of another encoding, which the file may declare, becomes a letter.
func forPython(src string) string {
	plain := []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(src))
	for at := 0; at < len(plain); {
		r, size := utf8.DecodeRune(plain[at:])
		if r == utf8.RuneError && size == 1 {
			plain[at] = 'x'
		}
		at += size
	}
	return string(plain)
}

// SyntaxError is where Python's parser stopped.
type SyntaxError struct {
	Message string // Python's own words, which may quote the source
	Span    text.Span
	// NeedsMinor is x if the line looks like syntax of Python 3.x, and the Python that read it is older. Otherwise it is 0.
	NeedsMinor int
}

func (e *SyntaxError) Error() string { return e.Message }

// newerSyntax is how a line looks that an older Python stops at.
var newerSyntax = []struct {
	minor   int
	pattern string
}{
	{10, `^\s*(match\s+[^=\s].*:\s*(#.*)?$|(async\s+)?with\s*\()|\sas\s+\w+\s*[,)]`},
	{11, `^\s*except\s*\*|\w\[\*\w|\*\w+:\s*\*\w`},
	{12, `^\s*(type\s+\w+\s*[=\[]|(async\s+def|def|class)\s+\w+\[)|\b[rR]?[fF][rR]?("[^"]*\{[^}"]*("|\\|$)|'[^']*\{[^}']*('|\\|$))`},
	{13, `^\s*(type|async\s+def|def|class)\s+\w+\[[^\]]*=`},
	{14, `[\s=(,\[][rR]?[tT][rR]?["']|^\s*except\*?\s+[\w.]+\s*,`},
	{15, `^\s*lazy\s+(import|from)\s`},
}

func syntaxError(src string, d dump, minor int) *SyntaxError {
	lines := text.NewLines(src)
	number := min(max(d.Line, 1), lines.Count()) - 1
	line := lines.Line(number)
	start := lines.Offset(text.Position{Line: number, Column: max(d.Column-1, 0)}, text.CodePoints)
	_, size := utf8.DecodeRuneInString(src[start:max(start, line.End)])
	err := &SyntaxError{Message: d.Error, Span: text.Span{Start: start, End: start + size}}
	for _, newer := range newerSyntax {
		if newer.minor > minor && regexp.MustCompile(newer.pattern).MatchString(line.In(src)) {
			err.NeedsMinor = newer.minor
			break
		}
	}
	return err
}
