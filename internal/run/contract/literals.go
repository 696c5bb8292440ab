package contract

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// A literal is text that a script may look for in its input.
type literal struct {
	text string
	rank int // how likely that is; the highest is tried first
}

// The ranks. keep doubles that of a text which looks like a command or a path.
const (
	message = iota
	inScript
	compared = 3
)

type literalPatterns struct{ quoted, regex *regexp.Regexp }

var scanning = sync.OnceValue(func() literalPatterns {
	return literalPatterns{
		quoted: regexp.MustCompile(`"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|(?:=~|[(,]) */((?:[^/\\]|\\.)+)/`),
		regex:  regexp.MustCompile(`\\[sSwWdbB.|(]|\.[*+]|\[.+\]|\w\|\w|\(.*\|.*\)|^\^|\w\$$| [+*]`),
	}
})

// literals returns what the sources may look for: the values that they are seen to compare the payload with,
// and then their other strings, since reading can lose track of a value.
func (s *Sources) literals() []literal {
	c := collector{seen: map[string]int{}, secrets: map[string]bool{}}
	for _, file := range s.files {
		for _, span := range text.Secrets(file.text) {
			c.secrets[strings.Trim(span.In(file.text), `"'`)] = true
		}
	}
	var together []string // the values of one condition
	for i, test := range s.trace.Comparisons {
		if i > 0 && !s.onOneLine(s.trace.Comparisons[i-1].At, test.At) {
			together = nil
		}
		if together = append(together, c.add(test.Value, compared)...); len(together) == 2 || len(together) == 3 {
			c.keep(strings.Join(together, " "), inScript)
		}
	}
	sawAll := !s.trace.Incomplete && slices.ContainsFunc(s.trace.Comparisons, func(t *model.ValueTest) bool { return !t.Closed })
	for _, word := range s.trace.Strings {
		if !s.isPlumbing(word) && (!sawAll || strings.ContainsAny(word, " \\|*")) { // a lone word needs more reason
			c.add(word, inScript)
		}
	}
	for _, word := range s.unread {
		c.add(word, inScript)
	}
	return c.found
}

// isPlumbing reports whether a string is one that the hook runs or prints, and so does not look for.
func (s *Sources) isPlumbing(word string) bool {
	const shellWords = "sh bash python python3 node pwsh echo printf cat jq grep sed awk tr cut head tail wc tee read set exit test exec cd dirname"
	isOption := len(word) <= len("-abc") && strings.HasPrefix(word, "-")
	return isOption || word == s.files[0].text || text.Among(word, shellWords) ||
		slices.ContainsFunc(s.files[1:], func(f source) bool { return filepath.Base(f.path) == filepath.Base(word) }) ||
		slices.ContainsFunc(s.trace.Prints, func(p *model.Print) bool { return p.Reason == word || strings.TrimSpace(p.Text) == word })
}

func (s *Sources) onOneLine(a, b model.Site) bool {
	i := slices.IndexFunc(s.files, func(f source) bool { return f.path == a.Path })
	return a.Path == b.Path && i >= 0 && a.Span.Start < b.Span.Start && b.Span.Start <= len(s.files[i].text) &&
		!strings.Contains(s.files[i].text[a.Span.Start:b.Span.Start], "\n")
}

// stringsIn returns the quoted strings of a file that no parser read, and the items of a plain list.
func stringsIn(file source) (found []string) {
	const most, longestLine = 2000, 2000
	isData := hasSuffix(file.path, dataSuffixes)
	for line := range strings.Lines(file.text) {
		switch line = strings.TrimSpace(line[:min(len(line), longestLine)]); {
		case len(found) >= most:
			return found
		case strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//"):
		case isData && !strings.ContainsAny(line, `"'{=`) && !strings.Contains(line, ": "):
			found = append(found, strings.TrimPrefix(line, "- "))
		default:
			found = append(found, captured(scanning().quoted, strings.ReplaceAll(line, `\\`, `\`))...)
		}
	}
	return found
}

type collector struct {
	found   []literal
	seen    map[string]int // an index of found
	secrets map[string]bool
}

// add keeps a string as a pattern's examples or as it stands, and returns the first text that it kept.
func (c *collector) add(s string, rank int) []string {
	if c.secrets[s] || len(text.Tokens(s)) > 0 {
		return nil
	}
	texts := []string{s}
	if scanning().regex.MatchString(s) {
		if texts = append(examples(s), s); strings.Contains(s, `\|`) { // grep's own way to write alternatives
			texts = append(texts, examples(strings.NewReplacer(`\|`, "|", `\(`, "(", `\)`, ")").Replace(s))...)
		}
	} else if strings.Contains(s, "*") {
		texts = []string{fromGlob(s)}
	}
	var kept []string
	for _, t := range texts {
		if _, value, ok := strings.Cut(t, `":`); ok { // as in grep '"CommandLine": *"make'
			t = strings.Trim(value, `" `)
		}
		if c.keep(t, rank) {
			kept = append(kept, t)
		}
	}
	return kept[:min(len(kept), 1)]
}

func fromGlob(pattern string) string {
	s := strings.NewReplacer(`"`, "", "'", "", `\`, "").Replace(pattern)
	s = strings.TrimPrefix(strings.Trim(s, "*"), "**/")
	if strings.Contains(s, "/") && !strings.Contains(s, " ") {
		return strings.ReplaceAll(strings.ReplaceAll(s, "**", "*"), "*", "example")
	}
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r == '*' || r == ' ' }), " ")
}

// keep adds a text unless it is part of the protocol, a message, or no valid part of a command.
func (c *collector) keep(s string, rank int) bool {
	const longest = 100
	if strings.TrimSpace(s) == "" {
		return false
	}
	s = strings.TrimLeft(s, " ")
	words := strings.Fields(s)
	switch {
	case len(s) < 2 || len(s) > longest || strings.ContainsAny(s, "\"'`\\{}$") || strings.Contains(s, "%s"):
		return false
	case !strings.ContainsFunc(s, unicode.IsLetter) || text.Printable(s) != s || isProtocolWord(s) || c.secrets[s]:
		return false
	case len(words) > 3 && unicode.IsUpper(rune(s[0])) && strings.ToUpper(s) != s:
		rank = message
	case len(words) > 1 || strings.ContainsAny(s, "./-"):
		rank *= 2
	}
	if i, ok := c.seen[s]; ok {
		c.found[i].rank = max(c.found[i].rank, rank)
	} else {
		c.seen[s], c.found = len(c.found), append(c.found, literal{s, rank})
	}
	return true
}

var protocolWords = sync.OnceValue(func() map[string]bool {
	words := strings.Fields(`decision reason allow deny ask force_ask auto_approve deny_unless_prior_grant block approve continue stop
		name args tool_name tool_input command file_path content new_string old_string hookSpecificOutput permissionDecision
		permissionDecisionReason hook_event_name session_id transcript_path stop_hook_active injectSteps systemMessage ephemeralMessage
		userMessage terminationBehavior force_continue terminate overwrite utf8 utf-8 __main__ data end string object true false null
		fs path os /dev/null /dev/stdin Bash Write Edit Read MultiEdit`)
	for _, tool := range antigravity.Tools {
		words = append(words, tool.Name)
		for _, arg := range tool.Args {
			words = append(words, arg.Name)
		}
	}
	for _, event := range antigravity.Events {
		words = append(words, event.Name)
		for _, field := range event.Payload(antigravity.Newest) {
			words = append(words, field.Name)
		}
	}
	set := map[string]bool{}
	for _, word := range words {
		set[word] = true
	}
	return set
})

func isProtocolWord(s string) bool {
	return protocolWords()[s] || strings.HasPrefix(s, "node:") || strings.HasPrefix(s, ".toolCall") || strings.HasPrefix(s, ".tool_")
}
