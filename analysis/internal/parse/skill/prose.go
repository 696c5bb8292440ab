package skill

import (
	"slices"
	"strings"
	"unicode"

	"github.com/aglint/aglint/internal/base/text"
)

// The words around a missing path can only excuse it: they never cause a finding.

// intent is what a sentence does with a path.
type intent uint8

const (
	uses        intent = iota
	illustrates        // it is an example, or may well not be there
	produces           // the agent is to make it
)

// sentence is the text on either side of a link or a code span, in lower case.
type sentence struct{ before, after string }

func sentenceAround(src string, span text.Span) sentence {
	const widest = 200 // bytes on either side; a line can hold thousands of paths
	before := src[max(span.Start-widest, 0):span.Start]
	after := src[span.End:min(span.End+widest, len(src))]
	before = strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(before), "e.g.", "eg"), "\r\n", "\n")
	for _, rest, found := strings.Cut(before, "\n#"); found; _, rest, found = strings.Cut(rest, "\n#") {
		_, before, _ = strings.Cut(rest, "\n")
	}
	for _, stop := range []string{"\n\n", "\n- ", "\n* ", ". ", ".\n", "|", "。"} {
		for i := strings.Index(before, stop); i >= 0; i = strings.Index(before, stop) { // LastIndex is several times slower
			before = before[i+len(stop):]
		}
	}
	for _, stop := range []string{"\n", ". ", "|", "。"} {
		after, _, _ = strings.Cut(after, stop)
	}
	return sentence{before, strings.ToLower(strings.TrimLeft(after, "`"))}
}

// words are those of a piece of prose.
type words []string

func wordsOf(s string) words {
	prose, rest, _ := strings.Cut(s, "`")
	_, rest, hasCode := strings.Cut(rest, "`")
	if hasCode {
		return append(wordsOf(prose), wordsOf(rest)...)
	}
	return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' })
}

func (w words) last(n int) words { return w[max(len(w)-n, 0):] }

func (w words) have(phrases ...string) bool {
	for _, phrase := range phrases {
		first, _, _ := strings.Cut(phrase, " ")
		if slices.Contains(w, first) && strings.Contains(" "+strings.Join(w, " ")+" ", " "+phrase+" ") {
			return true
		}
	}
	return false
}

// intentOf checks a mention. portable says that the skill is meant for projects other than the one around it.
func intentOf(src string, m mention, portable bool) intent {
	if m.around.Len() == 0 {
		return uses
	}
	s := sentenceAround(src, m.around)
	before, after := wordsOf(s.before), wordsOf(s.after)
	all, near := slices.Concat(before, after), sinceUse(before).last(3)
	if strings.HasSuffix(strings.TrimRight(s.before, " *"), ":") {
		near = near.last(2) // in "Create a report: PATH" the verb is about the report
	}
	isDestination := before.last(1).have("to", "into", "at", "as") && !before.last(2).have("according", "refer", "look") &&
		!before.last(4).have("pass", "hand", "feed", "pipe", "give")
	switch {
	case m.form != executed && (near.have(making...) || isDestination && before.have(making...)):
		return produces
	case m.form != linked && near.have("example", "examples", "like", "bad", "wrong", "avoid", "no", "former", "old", "legacy", "optional"),
		m.form != linked && sinceUse(before).have("example", "examples") && strings.Contains(s.before, ":"),
		before.have("eg", "for example", "for instance", "such as", "look like", "looks like", "suppose", "imagine"),
		before.last(3).have("not run", "not use", "never run", "never use", "don't run", "don't use"),
		all.have("if", "when", "where", "whether") && (all.have("exist", "exists", "present", "available") || near.have("has", "provides")),
		after.have("would", "no longer", "does not exist", "was removed", "is generated", "is created", "will be created"),
		portable && before.last(3).have("your", "project's", "repository's", "repo's"):
		return illustrates
	}
	return uses
}

// isInTemplate recognises a link in the outline of a document that the agent is to write, by the [Blanks] around it.
func isInTemplate(src string, link text.Span) bool {
	const reach, fewest, shortest = 500, 2, 4
	blanks := 0
	for piece := range strings.SplitSeq(src[max(link.Start-reach, 0):min(link.End+reach, len(src))], " [") {
		label, rest, _ := strings.Cut(piece, "]")
		isLink := rest == "" || rest[0] == '(' || rest[0] == '['
		if !isLink && len(label) >= shortest && 'A' <= label[0] && label[0] <= 'Z' && !strings.ContainsAny(label, "[\n") {
			blanks++
		}
	}
	return blanks >= fewest
}

var making = []string{
	"create", "creates", "created", "creating", "write", "writes", "written", "save", "saves", "saved", "generate", "generates",
	"generated", "add", "adds", "output", "outputs", "produce", "produces", "put", "place", "store", "scaffold", "named", "called",
}

// sinceUse returns the words after the last one that says to use something: those before it are about something else.
func sinceUse(before words) words {
	for i, word := range slices.Backward(before) {
		switch word {
		case "run", "runs", "running", "execute", "call", "invoke", "use", "using", "see", "read", "load", "follow", "consult", "via", "with", "from", "by":
			return before[i+1:]
		}
	}
	return before
}
