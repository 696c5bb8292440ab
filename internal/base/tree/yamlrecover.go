package tree

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aglint/aglint/internal/base/text"
)

// searchBudget bounds the bytes that are parsed again to place the errors of one document.
const searchBudget = 2 * MaxYAML

type yamlRecovery struct {
	*yamlBuilder
	doc      *Doc
	budget   int
	looseEnd int // where the last entry that was only text ended
}

// recoverFrom places the errors of a document that yaml.v3 refused, whose own line numbers are often wrong.
// Each top-level entry is parsed alone: one that fails is the place, and the others stay usable.
func (b *yamlBuilder) recoverFrom(err error, doc *Doc, part text.Span) {
	r := &yamlRecovery{yamlBuilder: b, doc: doc, budget: searchBudget}
	doc.Root = &Node{Kind: Object, Style: Plain, Span: part}
	for _, entry := range topLevelEntries(b.src, part) {
		if len(doc.Errors) >= maxErrors || b.overLimit != nil {
			break
		}
		for _, member := range r.entry(entry, yamlProblem(err)) {
			member.Parent, member.Key.Parent = doc.Root, doc.Root
			doc.Root.Items = append(doc.Root.Items, member)
		}
	}
	if len(doc.Errors) == 0 { // every entry is valid alone, so they do not fit together
		line := r.failingLine(part.In(b.src), yamlProblem(err)).Shift(part.Start)
		doc.Errors, doc.guessed = append(doc.Errors, lineError(b.src, line, yamlProblem(err))), []text.Span{part}
	}
	if i := slices.IndexFunc(doc.Errors, func(e SyntaxError) bool { return e.Message == fenceInYAML }); i >= 0 {
		doc.Errors = doc.Errors[i : i+1] // the others are its closing line, and the prose around it
	}
}

// readLegacyYAML gives one error for text that is not UTF-8, and reads the rest with a letter in place of each odd byte.
func readLegacyYAML(src string, part text.Span, bad int) *Doc {
	plain := []byte(src)
	for at := bad; at < part.End; at++ {
		if plain[at] >= utf8.RuneSelf {
			plain[at] = 'x'
		}
	}
	doc := readYAML(string(plain), part)
	doc.Source, doc.guessed = src, []text.Span{part}
	doc.Errors = []SyntaxError{{Span: text.Span{Start: bad, End: bad + 1}, Message: fmt.Sprintf("the byte 0x%02X is not UTF-8", src[bad]), Help: text.SaveAsUTF8}}
	return doc
}

// topLevelEntries cuts part before each line that starts a key in the first column.
func topLevelEntries(src string, part text.Span) []text.Span {
	src = src[:part.End]
	entries := []text.Span{part}
	for at := text.NextLine(src, part.Start); at < len(src); at = text.NextLine(src, at) {
		if !strings.ContainsRune(" \t\r\n#-]}", rune(src[at])) {
			entries[len(entries)-1].End = at
			entries = append(entries, text.Span{Start: at, End: part.End})
		}
	}
	return entries
}

// entry returns the members that can be read from one entry, and records its errors.
func (r *yamlRecovery) entry(span text.Span, overall string) []*Node {
	const attempts = 3
	s := span.In(r.src)
	for attempt := range attempts {
		root, err := r.parse(s, span.Start)
		switch {
		case err == nil && root.Is(String|Number|Bool):
			r.looseText(span, text.LineAt(r.src, root.Span.Start))
			return nil
		case err == nil:
			return root.Members()
		}
		problem := yamlProblem(err)
		if strings.HasPrefix(problem, "unknown anchor") && problem != overall {
			return nil // another entry defines it
		}
		if member := r.unquotedValue(span, problem); attempt == 0 && member != nil {
			return []*Node{member}
		}
		line := r.failingLine(s, problem)
		if attempt == 0 {
			r.doc.Errors = append(r.doc.Errors, lineError(r.src, line.Shift(span.Start), problem))
			r.doc.guessed = append(r.doc.guessed, text.Trim(r.src, span))
		}
		if line.Start == 0 || r.budget <= 0 {
			break
		}
		s = s[:line.Start] + strings.Repeat(" ", line.Len()) + s[line.End:]
	}
	if key, value, ok := splitPair(r.src, span); ok {
		return []*Node{{Style: Plain, Span: value, Key: key}}
	}
	return nil
}

// looseText reports an entry that is only text. A run of them is one mistake: a value that was wrapped without indentation.
func (r *yamlRecovery) looseText(entry, line text.Span) {
	var above *Node
	if n := len(r.doc.Root.Items); n > 0 {
		above = r.doc.Root.Items[n-1]
	}
	indent := text.Insert(line.Start, "  ")
	switch {
	case above != nil && above.Kind == Invalid: // the rest of a broken value
	case r.looseEnd == entry.Start && r.looseEnd > 0:
		if repair := r.doc.Errors[len(r.doc.Errors)-1].Repair; repair != nil {
			repair.Edits = append(repair.Edits, indent)
		}
		r.looseEnd = entry.End
	default:
		fault := notAPair(r.src, line)
		if fault.Repair == nil {
			if r.looseEnd = entry.End; above.Is(String) && above.Style == Plain {
				fault.Repair = &Repair{"Indent it under " + text.Quote(above.Name()), false, []text.Edit{indent}}
			}
		}
		r.doc.Errors = append(r.doc.Errors, fault)
	}
}

// failingLine finds the line of s that, added to those before it, first gives this problem.
func (r *yamlRecovery) failingLine(s, problem string) text.Span {
	lines := text.NewLines(s)
	n := sort.Search(lines.Count()-1, func(n int) bool {
		prefix := s[:lines.Line(n+1).Start]
		if r.budget -= len(prefix); r.budget < 0 {
			return true
		}
		_, err := decodeYAML(prefix)
		return err != nil && yamlProblem(err) == problem
	})
	return lines.Line(n)
}

// splitPair reads "key: value" from the start of span, where the key is a simple word.
func splitPair(src string, span text.Span) (key *Node, value text.Span, ok bool) {
	name, rest, found := strings.Cut(span.In(src), ":")
	isWord := name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	})
	if !found || !isWord || rest != "" && !isBlank(rest[0]) {
		return nil, value, false
	}
	key = &Node{Kind: String, Style: Plain, Text: name, Span: text.Span{Start: span.Start, End: span.Start + len(name)}}
	return key, text.Trim(src, text.Span{Start: span.End - len(rest), End: span.End}), true
}

// unquotedValue recovers an entry whose value was meant as text and only lacks quotes.
func (r *yamlRecovery) unquotedValue(entry text.Span, problem string) *Node {
	key, span, ok := splitPair(r.src, withoutTrailingComments(r.src, entry))
	if !ok || span.Len() == 0 || strings.ContainsAny(r.src[key.Span.End:span.Start], "\r\n") {
		return nil
	}
	written := span.In(r.src)
	lines := linesOfText(written)
	if lines == nil {
		return nil
	}
	value := &Node{Kind: String, Style: Plain, Span: span, Key: key, Text: strings.Join(lines, " ")}
	fault := SyntaxError{Span: span, Help: "put the value in quotes"}
	safe := true
	switch first := written[0]; {
	case first == '"' || first == '\'':
		if len(written) < 2 || written[len(written)-1] != first && strings.Count(written, written[:1])%2 == 1 {
			return nil
		}
		fault.Message, safe = "a quote ends the value of "+text.Quote(key.Text)+" early", false
		fault.Help = "quote the whole value, and escape the quotes inside it"
		if written[len(written)-1] == first {
			value.Text = value.Text[1 : len(value.Text)-1]
		}
	case strings.IndexByte("*@`%,", first) >= 0, strings.IndexByte("[{>|&!", first) >= 0 && len(lines) == 1 && isBalanced(written):
		fault.Message = "an unquoted YAML value cannot start with " + text.Quote(written[:1])
		safe = strings.IndexByte("*@`%", first) >= 0
	case strings.HasPrefix(problem, "mapping values") && strings.IndexByte("[{>|&!#", first) < 0:
		colon := span.Start + max(colonIn(written), 0)
		fault.Code, fault.Span = UnquotedColon, text.Span{Start: colon, End: colon + 1}
		fault.Message = "the value of " + text.Quote(key.Text) + " holds a colon and is not quoted"
	default:
		return nil
	}
	align(value, r.src[:span.End], span.Start)
	safe = safe && !strings.Contains(written, " #") // that may start a comment
	fault.Repair = repairWith("Quote the value", safe, span, quoteYAML(value.Text))
	r.doc.Errors = append(r.doc.Errors, fault)
	return value
}

// linesOfText returns the trimmed lines of a value, or nil if one is more likely an indented "key: value" of its own.
func linesOfText(written string) []string {
	lines := strings.FieldsFunc(written, func(r rune) bool { return r == '\r' || r == '\n' })
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
		if name, _, isPair := splitPair(lines[i], text.Span{End: len(lines[i])}); i > 0 && isPair && name.Text == strings.ToLower(name.Text) {
			return nil
		}
	}
	return lines
}

func isBalanced(s string) bool {
	return strings.Count(s, "[") == strings.Count(s, "]") && strings.Count(s, "{") == strings.Count(s, "}")
}

func withoutTrailingComments(src string, entry text.Span) text.Span {
	if i := strings.Index(entry.In(src), "\n#"); i >= 0 {
		entry.End = entry.Start + i
	}
	return entry
}

// colonIn finds the first colon that YAML takes for the end of a key.
func colonIn(s string) int {
	for i := range len(s) {
		if s[i] == ':' && (i+1 == len(s) || isBlank(s[i+1])) {
			return i
		}
	}
	return -1
}

const fenceInYAML = "a Markdown code fence is not part of YAML"

// pasted recognises what comes with text from a page or a chat: a code fence, or an odd space where YAML needs a real one.
func pasted(src string, line text.Span) (SyntaxError, bool) {
	const space = "\u00A0"
	if s := line.In(src); strings.HasPrefix(s, "```") || strings.HasPrefix(s, "~~~") {
		return SyntaxError{Span: text.Trim(src, line), Message: fenceInYAML, Help: "keep only the lines between the two fences"}, true
	}
	before, _, found := strings.Cut(line.In(src), space)
	if lead := strings.TrimSpace(before); !found || lead != "" && lead != "-" && !strings.HasSuffix(lead, ":") {
		return SyntaxError{}, false
	}
	span := text.Span{End: len(space)}.Shift(line.Start + len(before))
	return SyntaxError{Span: span, Message: "a no-break space (U+00A0) is not white space in YAML", Repair: repairWith("Use a plain space", true, span, " ")}, true
}

func notAPair(src string, line text.Span) SyntaxError {
	if fault, ok := pasted(src, line); ok {
		return fault
	}
	fault := SyntaxError{Span: text.Trim(src, line), Message: `this line is not "key: value"`, Help: "indent it if it continues the value above"}
	if name, rest, found := strings.Cut(line.In(src), ":"); found && !strings.Contains(name, " ") && !strings.HasPrefix(rest, "//") {
		after := line.Start + len(name) + 1
		fault.Message, fault.Help = "YAML needs a space after the colon", ""
		fault.Repair = repairWith("Add the space", true, text.Span{Start: after, End: after}, " ")
	}
	return fault
}

// yamlProblem strips the prefix and the unreliable line number from an error of yaml.v3.
func yamlProblem(err error) string {
	problem := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(problem, "line ") {
		_, problem, _ = strings.Cut(problem, ": ")
	}
	return problem
}

// lineError says in plain words what yaml.v3 found wrong with a line.
func lineError(src string, line text.Span, problem string) SyntaxError {
	if fault, ok := pasted(src, line); ok {
		return fault
	}
	fault := SyntaxError{Span: text.Trim(src, line), Message: "this line is invalid YAML", Help: "the YAML reader says: " + problem}
	switch {
	case strings.Contains(text.Indent(src, line.Start), "\t"):
		fault.Message, fault.Help = "YAML cannot be indented with a tab", "use spaces"
	case strings.HasPrefix(problem, "found unexpected end of stream"):
		fault.Message, fault.Help = "a quote on this line is never closed", ""
	case strings.HasPrefix(problem, "mapping values"):
		fault.Help = `check its indentation, and quote any value that holds ": " (` + problem + ")"
	case strings.HasPrefix(problem, "did not find expected key"), strings.HasPrefix(problem, "did not find expected '-'"):
		fault.Help = "check its indentation and quotes (" + problem + ")"
	case strings.HasPrefix(problem, "found unknown escape"):
		fault.Help = "inside double quotes a backslash starts an escape; use single quotes"
	}
	return fault
}
