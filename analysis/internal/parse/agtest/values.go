package agtest

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"time"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

// Each of these readers takes a node that may be nil or of the wrong type, for which the schema has a problem.

const (
	unbounded = math.MaxInt32
	mostExit  = 255

	// mostRegexpCost is for all the patterns of a file, and far above what any real one needs.
	mostRegexpCost = 500_000
)

func nameOf(n *tree.Node) string {
	if n.Key == nil {
		return "an item of " + text.Quote(n.Parent.Name())
	}
	return text.Quote(n.Name())
}

// filled returns the items of a list or a map, and refuses one that has none.
func (p *parser) filled(n *tree.Node) []*tree.Node {
	if !n.Is(tree.Array|tree.Object) || p.isRefused(n) {
		return nil
	}
	if len(n.Items) == 0 {
		p.invalid(n.Head(), nameOf(n)+" is empty, so it checks nothing", "fill it in, or remove it")
	}
	return n.Items
}

// isRefused reports whether a list is where the schema wants a map, or the reverse.
func (p *parser) isRefused(n *tree.Node) bool {
	schema, _ := p.Format.Schema.At(n)
	return schema != nil && !schema.Accepts(n)
}

// word returns a text that may not be empty.
func (p *parser) word(n *tree.Node) string {
	if n.IsText() && n.Text == "" {
		p.invalid(n.Head(), nameOf(n)+" is an empty string", "fill it in, or remove it")
	}
	return n.Str()
}

// named is word for a caller that needs the place too.
func (p *parser) named(n *tree.Node) *tree.Node {
	if p.word(n) == "" {
		return nil
	}
	return n
}

// words returns a string, or the strings of a list.
func (p *parser) words(n *tree.Node) []string {
	p.filled(n)
	var words []string
	for _, item := range oneOrMore(n) {
		words = append(words, p.word(item))
	}
	return words
}

func oneOrMore(n *tree.Node) []*tree.Node {
	switch {
	case n == nil:
		return nil
	case n.Is(tree.Array):
		return n.Items
	}
	return []*tree.Node{n}
}

func optionalText(n *tree.Node) *string {
	if !n.IsText() {
		return nil
	}
	return &n.Text
}

func (p *parser) count(n *tree.Node, least, most int) *int {
	value, ok := n.Int()
	switch {
	case !ok || p.mistyped[n]:
		return nil
	case value < least && most == unbounded:
		p.invalid(n.Span, fmt.Sprintf("%s must be at least %d, not %d", nameOf(n), least, value), "")
	case value < least || value > most:
		p.invalid(n.Span, fmt.Sprintf("%s must be from %d to %d, not %d", nameOf(n), least, most, value), "")
	}
	return &value
}

// bounds reads a number, or a map of "min" and "max".
func (p *parser) bounds(n *tree.Node) *model.Range {
	if exactly := p.count(n, 0, unbounded); exactly != nil {
		return &model.Range{Min: exactly, Max: exactly}
	}
	if len(p.filled(n)) == 0 {
		return nil
	}
	r := &model.Range{Min: p.count(n.Get("min"), 0, unbounded), Max: p.count(n.Get("max"), 0, unbounded)}
	switch {
	case r.Min == nil || p.mistyped[n]:
	case r.Max == nil && *r.Min == 0:
		p.invalid(n.Get("min").Span, "every count is at least 0, so this checks nothing", `raise "min", or add "max"`)
	case r.Max != nil && *r.Min > *r.Max:
		p.invalid(n.Get("min").Span, `"min" is more than "max", so no count fits`, "")
	}
	return r
}

func (p *parser) textMatch(n *tree.Node) *model.TextMatch {
	if n.IsText() {
		return &model.TextMatch{Node: n, Equals: &n.Text}
	}
	if len(p.filled(n)) == 0 {
		return nil
	}
	return &model.TextMatch{
		Node: n, Equals: optionalText(n.Get("equals")), Matches: p.regexp(n.Get("matches")), Lines: p.bounds(n.Get("lines")), JSON: n.Get("json"),
		Contains: p.words(n.Get("contains")), ContainsAny: p.words(n.Get("contains-any")), Lacks: p.words(n.Get("lacks")),
	}
}

func (p *parser) regexp(n *tree.Node) *regexp.Regexp {
	pattern := p.word(n)
	if pattern == "" {
		return nil
	}
	if p.regexpCost += regexpCost(pattern); p.regexpCost > mostRegexpCost {
		p.invalid(n.Inner(), "the regular expressions of this file are too large to compile", "use shorter ones, with smaller repeat counts")
		return nil
	}
	compiled, err := regexp.Compile(pattern)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		span := n.Inner()
		if at := strings.Index(pattern, fault.Expr); at >= 0 && fault.Expr != "" {
			span = n.Sub(at, at+len(fault.Expr))
		}
		p.invalid(span, fmt.Sprintf("%s is not a valid regular expression: %s", text.Quote(pattern), fault.Code),
			"the syntax is Go's (RE2), which has no lookahead, lookbehind or backreferences")
	}
	return compiled
}

// regexpCost estimates the size of a compiled pattern, which a repeat count multiplies.
func regexpCost(pattern string) int {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return len(pattern)
	}
	var size func(*syntax.Regexp) int
	size = func(re *syntax.Regexp) int {
		total := 1 + len(re.Rune)/8
		if re.Op == syntax.OpLiteral {
			total = len(re.Rune)
		}
		for _, sub := range re.Sub {
			total += size(sub) * max(1, re.Min, re.Max)
		}
		return total
	}
	return size(parsed)
}

// duration reads "90s", "24h" or "7d". A bare number is seconds for a timeout, as in hooks.json.
func (p *parser) duration(n *tree.Node) time.Duration {
	written := p.word(n)
	if written == "" {
		return 0
	}
	if n.Is(tree.Number) && n.Name() == "timeout" {
		written += "s"
	}
	if days, rest, ok := strings.Cut(written, "d"); ok {
		if count, err := strconv.ParseFloat(days, 64); err == nil {
			written = strconv.FormatFloat(count*24, 'f', -1, 64) + "h" + rest
		}
	}
	d, err := time.ParseDuration(written)
	if err != nil || d <= 0 {
		p.invalid(n.Inner(), text.Quote(n.Text)+" is not a length of time", `write a number and a unit, as in "90s", "24h" or "7d"`)
	}
	return d
}
