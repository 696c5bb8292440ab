package agtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

// shortfall is the part of a text match that does not hold.
type shortfall struct {
	cause *tree.Node
	want  string // follows "expected the reason": `to contain "x"`
	got   string // what to say in place of the text itself, if anything
}

// unmet returns the first part of m that actual does not satisfy, or nil. Line endings and a final
// newline never decide it, since a case is written once for every system.
func (f folders) unmet(m *model.TextMatch, actual string) *shortfall {
	if m == nil {
		return nil
	}
	unix := text.Unix(actual)
	occurs := func(s string) bool { s = f.expand(s); return strings.Contains(unix, s) || strings.Contains(actual, s) }
	short := func(key, want, got string) *shortfall { return &shortfall{cmp.Or(m.Node.Get(key), m.Node), want, got} }
	if m.Equals != nil && chomp(text.Unix(f.expand(*m.Equals))) != chomp(unix) {
		return short("equals", "to be "+text.Quote(chomp(*m.Equals)), "")
	}
	if i := slices.IndexFunc(m.Contains, func(s string) bool { return !occurs(s) }); i >= 0 {
		return short("contains", "to contain "+text.Quote(m.Contains[i]), "")
	}
	if len(m.ContainsAny) > 0 && !slices.ContainsFunc(m.ContainsAny, occurs) {
		return short("contains-any", "to contain "+text.QuoteList(m.ContainsAny, "or"), "")
	}
	if i := slices.IndexFunc(m.Lacks, occurs); i >= 0 {
		return short("lacks", "to lack "+text.Quote(m.Lacks[i]), "")
	}
	if m.Matches != nil {
		if re := f.expandRegexp(m.Matches); !re.MatchString(chomp(unix)) && !re.MatchString(actual) {
			return short("matches", "to match /"+text.Shorten(m.Matches.String(), 80)+"/", "")
		}
	}
	if n := countLines(unix); m.Lines != nil && !m.Lines.Holds(n) {
		return short("lines", "to have "+describeRange(*m.Lines, "line"), strconv.Itoa(n))
	}
	if m.JSON != nil {
		if difference := jsonDifference(f.value(m.JSON), unix); difference != "" {
			return short("json", "to hold "+text.Shorten(text.Mask(compactJSON(m.JSON.Value())), 80), difference)
		}
	}
	return nil
}

// check is unmet as a list of at most one miss. subject is what the text is, as in "the reason".
func (f folders) check(m *model.TextMatch, subject, actual string) []miss {
	short := f.unmet(m, actual)
	if short == nil {
		return nil
	}
	const longestInline = 60
	result := miss{cause: short.cause, message: "expected " + subject + " " + short.want}
	actual = chomp(text.Unix(actual))
	isUnequal := m.Equals != nil && strings.HasPrefix(short.want, "to be")
	if isUnequal {
		result.difference = model.Difference{Expected: chomp(text.Unix(f.expand(*m.Equals))), Actual: actual}
	}
	isBrief := len(actual) <= longestInline && !strings.Contains(actual, "\n")
	switch {
	case short.got != "":
		result.message += ", got " + short.got
	case isBrief:
		result.message += ", got " + text.Quote(actual)
		return []miss{result}
	}
	if isUnequal {
		result.details = excerpt("expected", f.expand(*m.Equals))
	}
	result.details = append(result.details, excerpt("actual", actual)...)
	return []miss{result}
}

// excerpt shows the start of a text under a label, or nothing for an empty one.
func excerpt(label, s string) []string {
	const mostLines, longestLine = 12, 200
	if s = chomp(text.Unix(s)); s == "" {
		return nil
	}
	lines := strings.SplitN(s, "\n", mostLines+1)
	if len(lines) > mostLines {
		lines[mostLines] = "… " + text.Count(countLines(lines[mostLines]), "more line")
	}
	// A credential is masked before its line is cut, and a private key has several lines.
	for i := range lines {
		lines[i] = text.Shorten(lines[i], 10*longestLine)
	}
	lines = strings.Split(text.Mask(strings.Join(lines, "\n")), "\n")
	for i, line := range lines {
		lines[i] = strings.Repeat(" ", len(label)+2) + text.Shorten(line, longestLine)
	}
	lines[0] = label + ": " + lines[0][len(label)+2:]
	return lines
}

// lastLines keeps the end of what a program printed, which is where it says why it failed.
func lastLines(s string) string {
	const kept = 10
	start := len(chomp(s))
	for range kept {
		if start = strings.LastIndexByte(s[:start], '\n'); start < 0 {
			return s
		}
	}
	return "…" + s[start:]
}

func chomp(s string) string { return strings.TrimSuffix(s, "\n") }

func countLines(s string) int {
	if s == "" {
		return 0
	}
	return strings.Count(chomp(s), "\n") + 1
}

// describeRange writes "2 lines", "at least 1 line" or "1 to 3 lines".
func describeRange(r model.Range, noun string) string {
	switch {
	case r.Max == nil:
		return "at least " + text.Count(*r.Min, noun)
	case r.Min == nil:
		return "at most " + text.Count(*r.Max, noun)
	case *r.Min == *r.Max:
		return text.Count(*r.Min, noun)
	}
	return fmt.Sprintf("%d to %s", *r.Min, text.Count(*r.Max, noun))
}

func compactJSON(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return fmt.Sprint(value) // YAML has .inf and .nan
	}
	return chomp(out.String())
}
