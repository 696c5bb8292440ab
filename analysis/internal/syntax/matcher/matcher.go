// Package matcher reads the pattern of a hook group: a Go regular expression that must match a tool's whole name.
package matcher

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

const (
	longest = 8 << 10 // bytes in one pattern
	// budget bounds the work on one file, in instructions of compiled regular expressions. A real matcher
	// takes about 20, and a list of plain names none.
	budget = 400_000
	// mostAlternatives bounds what rules have to read in one file, repeats included.
	mostAlternatives = 200_000
)

// Parser reads the matchers of one file, each distinct pattern once.
type Parser struct {
	tools        []string
	seen         map[string]*model.Matcher
	spent        int
	alternatives int
}

// NewParser returns a parser that knows the catalogue's tools and the given ones.
func NewParser(vouched []string) *Parser {
	return &Parser{tools: append(antigravity.ToolNames(), vouched...), seen: map[string]*model.Matcher{}}
}

// Parse fills in all but Node and Hook. When the pattern is beyond the limits, ok is false and only Matches is set.
func (p *Parser) Parse(pattern string) (m model.Matcher, ok bool) {
	parsed, isSeen := p.seen[pattern]
	if p.alternatives += strings.Count(pattern, "|"); p.alternatives > mostAlternatives {
		parsed = nil
	} else if !isSeen {
		parsed = p.parse(pattern)
		p.seen[pattern] = parsed
	}
	if parsed == nil {
		return model.Matcher{Matches: lazily(pattern)}, false
	}
	return *parsed, true
}

func (p *Parser) parse(pattern string) *model.Matcher {
	if p.spent += parsingCost(pattern); len(pattern) > longest || p.spent > budget {
		return nil
	}
	flags, alternatives := split(pattern)
	if isNameList(pattern) {
		return p.nameList(alternatives)
	}
	re, err := syntax.Parse(pattern, syntax.Perl)
	if fault := (*syntax.Error)(nil); errors.As(err, &fault) {
		return &model.Matcher{Invalid: explain(pattern, fault), Matches: func(string) bool { return false }}
	}
	if flags == "" && !slices.ContainsFunc(alternatives, func(a model.Alternative) bool { return !isNameList(a.Text) || strings.Contains(a.Text, "|") }) {
		return p.nameList(alternatives)
	}
	if p.spent += size(re); p.spent > budget {
		return nil
	}
	m := &model.Matcher{Alternatives: alternatives, Matches: lazily(pattern)}
	for _, tool := range p.tools {
		if m.Matches(tool) {
			m.Tools = append(m.Tools, tool)
		}
	}
	for i := range alternatives {
		evaluate(&alternatives[i], flags, m.Tools)
	}
	return m
}

// nameList is the usual matcher, which needs no regular expression.
func (p *Parser) nameList(alternatives []model.Alternative) *model.Matcher {
	m := &model.Matcher{Alternatives: alternatives, Matches: func(tool string) bool {
		return slices.ContainsFunc(alternatives, func(a model.Alternative) bool { return a.Text == tool })
	}}
	for i, a := range alternatives {
		if slices.Contains(p.tools, a.Text) && !slices.Contains(m.Tools, a.Text) {
			m.Tools = append(m.Tools, a.Text)
		}
		evaluate(&alternatives[i], "", m.Tools)
	}
	return m
}

func isNameList(pattern string) bool {
	return !strings.ContainsFunc(pattern, func(r rune) bool { return r != '|' && !isNameRune(r) })
}

func isNameRune(r rune) bool {
	return r == '_' || r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// lazily returns the whole-name test of a pattern, which compiles it on first use.
func lazily(pattern string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp {
		re, _ := regexp.Compile(`^(?:` + pattern + `)$`) // what does not compile matches nothing
		return re
	})
	return func(tool string) bool { return compiled() != nil && compiled().MatchString(tool) }
}

// parsingCost is high for what makes package regexp walk through the tables of Unicode.
func parsingCost(pattern string) int {
	const perClass, perFoldedRange = 200, 5000
	if isNameList(pattern) {
		return 0
	}
	cost := len(pattern)/8 + perClass*(strings.Count(pattern, `\p`)+strings.Count(pattern, `\P`))
	if strings.Contains(pattern, "(?") && (strings.Contains(pattern, `\x`) || strings.ContainsFunc(pattern, func(r rune) bool { return r > unicode.MaxASCII })) {
		cost += perFoldedRange * strings.Count(pattern, "-")
	}
	return cost
}

func size(re *syntax.Regexp) int {
	n := 1 + len(re.Rune)
	for _, sub := range re.Sub {
		n += size(sub)
	}
	return min(n*max(re.Min, re.Max, 1), budget+1)
}

func explain(pattern string, fault *syntax.Error) *model.RegexError {
	start := max(strings.Index(pattern, fault.Expr), 0)
	e := &model.RegexError{Span: text.Span{Start: start, End: min(start+len(fault.Expr), len(pattern))}, Cause: fault.Code.String()}
	opensWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(fault.Expr, prefix) })
	}
	switch {
	case fault.Code == syntax.ErrMissingParen || fault.Code == syntax.ErrUnexpectedParen:
		e.Span = unbalanced(pattern)
	case fault.Expr == "":
		e.Span = text.Span{End: len(pattern)}
	case opensWith("(?=", "(?!"):
		e.Cause, e.Unsupported = "look-ahead", true
	case opensWith("(?<=", "(?<!"):
		e.Cause, e.Unsupported, e.Span.End = "look-behind", true, start+len("(?<=")
	case opensWith("(?>"):
		e.Cause, e.Unsupported = "an atomic group", true
	case fault.Code == syntax.ErrInvalidEscape && strings.ContainsAny(fault.Expr[1:], "123456789k"):
		e.Cause, e.Unsupported = "a back-reference", true
	case fault.Code == syntax.ErrInvalidRepeatOp && strings.HasSuffix(fault.Expr, "+"):
		e.Cause, e.Unsupported = "a possessive quantifier", true
	}
	return e
}

// evaluate says what one alternative can match. tools are those that the whole pattern matches.
func evaluate(a *model.Alternative, flags string, tools []string) {
	if a.Literal = flags == "" && isNameList(a.Text); a.Literal {
		server, tool, _ := strings.Cut(strings.TrimPrefix(a.Text, antigravity.EagerMCPPrefix), "_")
		a.Known = slices.Contains(tools, a.Text)
		a.EagerMCP = strings.HasPrefix(a.Text, antigravity.EagerMCPPrefix) && server != "" && tool != ""
		return
	}
	a.Known = slices.ContainsFunc(tools, lazily(flags+a.Text))
	a.EagerMCP = continuesAfter(flags+a.Text, antigravity.EagerMCPPrefix)
}

// continuesAfter reports whether a pattern can read prefix and then a letter or a digit.
func continuesAfter(pattern, prefix string) bool {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return false
	}
	program, err := syntax.Compile(re.Simplify())
	if err != nil {
		return false
	}
	states := []uint32{uint32(program.Start)}
	for _, r := range prefix {
		states = advance(program, states, string(r))
	}
	return len(advance(program, states, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")) > 0
}

// advance returns the states that follow when one of the given characters is read.
func advance(program *syntax.Prog, states []uint32, characters string) (next []uint32) {
	visited := make([]bool, len(program.Inst))
	for len(states) > 0 {
		at := states[len(states)-1]
		if states = states[:len(states)-1]; visited[at] {
			continue
		}
		visited[at] = true
		switch inst := &program.Inst[at]; inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			states = append(states, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop, syntax.InstEmptyWidth:
			states = append(states, inst.Out)
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if strings.ContainsFunc(characters, inst.MatchRune) {
				next = append(next, inst.Out)
			}
		}
	}
	return next
}
