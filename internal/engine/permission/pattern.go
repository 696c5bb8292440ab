package permission

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/aglint/aglint/internal/spec/antigravity"
)

const regexPrefix = "regex:"

// pattern is the target of a command rule that is a regular expression. Antigravity reads it in two ways:
// split at spaces, with each piece matching one word, and whole, against a line that it does not split.
type pattern struct {
	source  string
	pieces  []string
	byWord  bool // every piece is valid
	byLine  bool // the whole is valid
	tooLong bool // it is not tried

	badPiece, cause string

	// Compiling is slow, and linting seldom needs it.
	words func() []*regexp.Regexp
	line  func() *regexp.Regexp
}

// patternOf returns nil for a target that is plain text.
func patternOf(target string, version antigravity.Version) *pattern {
	const longest, heaviest = 1 << 10, 2 << 10 // parsing takes far more memory than the text, and matching takes weight times length
	source, marked := strings.CutPrefix(target, regexPrefix)
	if !marked && (version >= antigravity.RegexPrefixSince || !strings.ContainsAny(target, `^$*+?([|\`)) {
		return nil
	}
	p := &pattern{source: strings.TrimSpace(source), pieces: strings.Fields(source), tooLong: len(source) > longest}
	if p.tooLong {
		return p
	}
	byWords := 0
	for _, piece := range p.pieces {
		re, err := parseRegex(piece)
		if fault, ok := errors.AsType[*syntax.Error](err); ok {
			p.badPiece, p.cause = piece, fault.Code.String()
			break
		}
		byWords += weight(re)
	}
	whole, err := parseRegex(p.source)
	if byWords > heaviest || err == nil && weight(whole) > heaviest {
		return &pattern{source: p.source, pieces: p.pieces, tooLong: true}
	}
	p.byWord, p.byLine = p.badPiece == "", err == nil
	if !marked && !p.byWord {
		return nil
	}
	p.line = sync.OnceValue(func() *regexp.Regexp { return anchored(p.source) })
	p.words = sync.OnceValue(func() (words []*regexp.Regexp) {
		for _, piece := range p.pieces {
			words = append(words, anchored(piece))
		}
		return words
	})
	return p
}

var slowClasses = strings.NewReplacer(`\p`, `\d`, `\P`, `\d`, "(?i", "(?s")

// parseRegex first disarms what makes a short pattern slow to parse, \pL and (?i), since a file may hold thousands.
func parseRegex(source string) (*syntax.Regexp, error) {
	return syntax.Parse(slowClasses.Replace(source), syntax.Perl)
}

// weight is about the size of a pattern with its counts, as in a{500}, written out.
func weight(re *syntax.Regexp) int {
	sum := 0
	for _, sub := range re.Sub {
		sum += weight(sub)
	}
	if re.Op == syntax.OpLiteral {
		return len(re.Rune)
	}
	return 1 + sum*max(re.Min, re.Max, 1)
}

// anchored returns nil for the few patterns that only a full parse finds wrong.
func anchored(source string) *regexp.Regexp {
	compiled, _ := regexp.Compile("^(?:" + source + ")$")
	return compiled
}

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func matchesWhole(re *regexp.Regexp, s string) bool { return re != nil && re.MatchString(s) }

func (p *pattern) valid() bool { return p.byWord || p.byLine || p.tooLong }

func (p *pattern) matchesLine(line string) bool { return p.byLine && matchesWhole(p.line(), line) }

func (p *pattern) matchesWords(words []string) bool {
	n := len(p.pieces)
	return p.byWord && n > 0 && n <= len(words) && slices.EqualFunc(p.words(), words[:n], matchesWhole)
}

// InvalidRegex returns the piece of a "regex:" rule that is valid neither alone nor as part of the whole, and why.
func (r *Rule) InvalidRegex() (piece, cause string) {
	if r.pattern == nil || r.pattern.valid() {
		return "", ""
	}
	return r.pattern.badPiece, r.pattern.cause
}

// needsSpace reports whether all that a regular expression matches has white space in it, as no unquoted word does.
func needsSpace(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral:
		return slices.ContainsFunc(re.Rune, unicode.IsSpace)
	case syntax.OpCharClass:
		return len(re.Rune) > 0 && slices.Max(re.Rune) <= ' '
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return slices.ContainsFunc(re.Sub, needsSpace)
	case syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !needsSpace(sub) })
	}
	return false
}
