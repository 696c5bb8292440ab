package skill

import (
	"slices"
	"strings"
	"unicode"

	"github.com/aglint/aglint/internal/text"
)

// The words around a missing path can only excuse it: they never cause a finding.

// intent is what a sentence does with a path.
type intent uint8

const (
	uses        intent = iota
	illustrates        // it is an example, or may well not be there
	produces           // the agent is to make it
)

// sentence is the words on either side of a path, in lower case.
type sentence struct{ before, after string }

const widest = 200 // bytes on either side; a line can hold thousands of paths

func sentenceAround(src string, span text.Span) sentence {
	before := strings.ToLower(src[max(span.Start-widest, 0):span.Start])
	after := strings.ToLower(src[span.End:min(span.End+widest, len(src))])
	before = strings.ReplaceAll(before, "e.g.", "eg")
	for _, stop := range []string{"\n\n", "\n\r\n", "\n#", "\n- ", "\n* ", ". ", ".\n", ".\r", "|", "。"} {
		if i := strings.LastIndex(before, stop); i >= 0 {
			if before = before[i+len(stop):]; stop == "\n#" {
				_, before, _ = strings.Cut(before, "\n")
			}
		}
	}
	for _, stop := range []string{"\n", ". ", "|", "。"} {
		after, _, _ = strings.Cut(after, stop)
	}
	return sentence{before, after}
}

// wordsOf returns the words of s that are outside code spans, each between spaces.
func wordsOf(s string, endsInCode bool) string {
	parts := strings.Split(s, "`")
	var words []string
	for i, part := range parts {
		if isCode := (len(parts)-i)%2 == 0; isCode == endsInCode {
			words = append(words, strings.FieldsFunc(part, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' })...)
		}
	}
	return " " + strings.Join(words, " ") + " "
}

func hasPhrase(words string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(words, " "+phrase+" ") })
}

// intentOf judges a mention. portable says that the skill is meant for projects other than the one around it.
func intentOf(src string, m mention, portable bool) intent {
	if m.around.Len() == 0 {
		return uses
	}
	s := sentenceAround(src, m.around)
	before := wordsOf(s.before, false)
	after := wordsOf(s.after, m.form == linked == (strings.Count(s.after, "`")%2 == 1))
	verb := nearestVerb(before, strings.HasSuffix(strings.TrimRight(s.before, " *"), ":"))
	switch {
	case verb == produces && m.form != executed:
		return produces
	case verb == illustrates && m.form != linked,
		hasPhrase(before, "eg", "for example", "for instance", "such as", "look like", "looks like", "suppose", "imagine"),
		hasPhrase(before+after, "if", "when", "where", "whether") && hasPhrase(before+after, "exist", "exists", "present", "available", "has", "provides"),
		hasPhrase(after, "would", "no longer", "does not exist", "was removed", "is generated", "is created", "will be created"),
		portable && hasPhrase(before, "your", "project's", "repository's", "repo's"):
		return illustrates
	}
	return uses
}

// nearestVerb goes back to the first word that says what is done with the path. In "Create a report: PATH"
// the verb is about the report.
func nearestVerb(before string, afterColon bool) intent {
	reach := 6
	if afterColon {
		reach = 2
	}
	words := strings.Fields(before)
	for i, word := range slices.Backward(words) {
		switch word {
		case "run", "runs", "running", "execute", "call", "invoke", "use", "using", "see", "read", "load", "follow", "consult", "via", "with", "from", "by":
			if i > 0 && slices.Contains([]string{"not", "never", "don't"}, words[i-1]) {
				return illustrates
			}
			return uses
		case "example", "examples", "like", "bad", "wrong", "avoid", "no", "former", "old", "legacy", "optional":
			return illustrates
		case "create", "creates", "created", "creating", "write", "writes", "written", "save", "saves", "saved", "generate", "generates",
			"generated", "add", "adds", "output", "outputs", "produce", "produces", "put", "place", "store", "scaffold", "named", "called", "new":
			if len(words)-i <= reach {
				return produces
			}
		}
	}
	return uses
}
