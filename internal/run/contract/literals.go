package contract

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// A literal is text that a script may look for in its input.
type literal struct {
	text string
	rank int // how likely that is; the highest is tried first
}

type literalPatterns struct{ quoted, slashed, bare, glob, tests, speaks, lookaround, regex *regexp.Regexp }

var scanning = sync.OnceValue(func() literalPatterns {
	return literalPatterns{
		quoted:  regexp.MustCompile(`"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|` + "`([^`]*)`"),
		slashed: regexp.MustCompile(`(?:^|[(\[,=:!&|?~]|return|if)\s*/((?:[^/\\\[\n*]|\\.|\[[^\]]*\])(?:[^/\\\[\n]|\\.|\[[^\]]*\])+)/[gimsu]*\s*(?:[.,;)\]}{]|$)`),
		bare:    regexp.MustCompile(`=~\s+([^"'$\s].*?)\s+\]\]|\be?grep(?:\s+-[\w-]*)*\s+([\w./][\w./-]*)|\s(?:==?|!=)\s+([\w./-]+)\s+\]`),
		// An alternative of a case pattern or of [[ x == *y* ]].
		glob: regexp.MustCompile(`(?:^|\bin|;;|\||==|!=)\s*\(?((?:"[^"]*"|'[^']*'|\\.|[\w*./~:@=+-])+)\s*(?:\)|\]\])?`),
		tests: regexp.MustCompile(`\b(?:if|elif|case|in|when|grep|includes|indexOf|test|match|search|compile|RegExp|[sS]tarts[wW]ith|[eE]nds[wW]ith|contains)\b|==|=~|` +
			`^\s*(?:const |let |var |export )*[A-Z_]{3,}\w*\s*[:=]|^\s*[(\[{]?r?["'/]|^\s*\*`),
		speaks:     regexp.MustCompile(`^\s*(?:echo|printf|print|console\.|log|raise|throw|import|from|sys\.std|process\.std)|require\(`),
		lookaround: regexp.MustCompile(`\(\?<?[=!](?:[^()]|\([^()]*\))*\)`),
		regex:      regexp.MustCompile(`\\[sSwWdbB.|(]|\.[*+]|\[.+\]|\w\|\w|\(.*\|.*\)|^\^|\w\$$| [+*]`),
	}
})

// literals returns what the sources may look for, in the order that they give it.
func (s *Sources) literals() []literal {
	const most, longestLine = 2000, 2000
	c := collector{seen: map[string]int{}}
	for i, file := range s.files {
		c.secrets, c.data = map[string]bool{}, hasSuffix(file.path, dataSuffixes)
		for _, span := range text.Secrets(file.text) {
			c.secrets[strings.Trim(span.In(file.text), `"'`)] = true
		}
		for line := range strings.Lines(file.text) {
			line = strings.TrimSpace(line[:min(len(line), longestLine)])
			if len(c.found) >= most {
				return c.found
			} else if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "* ") {
				c.line(line, i == 0)
			}
		}
	}
	return c.found
}

type collector struct {
	found   []literal
	seen    map[string]int // an index of found
	secrets map[string]bool
	data    bool // the file is a list or settings, not code
}

func (c *collector) line(line string, isCommand bool) {
	patterns := scanning()
	rank := 1
	if patterns.speaks.MatchString(line) && !strings.Contains(line, " if ") && !strings.ContainsAny(line, "?|") {
		rank = 0
	} else if patterns.tests.MatchString(line) || c.data {
		rank = 2
	}
	var together []string
	for _, s := range quotedIn(line, 2) {
		together = append(together, c.add(s, rank)...)
	}
	if len(together) > 1 && (strings.Contains(line, " and ") || strings.Contains(line, "&&") || strings.Contains(line, "==")) {
		c.keep(strings.Join(together[:min(len(together), 4)], " "), rank)
	}
	for _, s := range slices.Concat(captured(patterns.slashed, line), captured(patterns.bare, line)) {
		c.add(s, 2)
	}
	if isShellPattern(line) {
		for _, s := range captured(patterns.glob, line) {
			c.keep(fromGlob(s), 2)
		}
	}
	if c.data && !isCommand && !strings.ContainsAny(line, `"'{`) && !strings.Contains(line, ": ") && !strings.Contains(line, "=") {
		c.add(strings.TrimPrefix(line, "- "), rank)
	}
}

func isShellPattern(line string) bool {
	closes := strings.Index(line, ")")
	return strings.Contains(line, "case ") || strings.Contains(line, "[[") || closes > 0 && !strings.ContainsAny(line[:closes], "($")
}

// quotedIn returns the strings of a line. One that holds others, as an inline program does, gives those too.
func quotedIn(line string, depth int) (found []string) {
	for _, m := range scanning().quoted.FindAllStringSubmatch(line, 64) {
		s := m[1] + m[2] + m[3]
		if depth > 0 && strings.ContainsAny(s, `"'`) {
			found = append(found, quotedIn(strings.ReplaceAll(s, `\"`, `"`), depth-1)...)
			found = append(found, strings.FieldsFunc(s, func(r rune) bool { return r == '"' })...) // as in grep '"CommandLine":"make'
		}
		found = append(found, s)
	}
	return found
}

// add keeps a string as a pattern's examples or as it stands, and returns the first text that it kept.
func (c *collector) add(s string, rank int) []string {
	if c.secrets[s] || len(text.Tokens(s)) > 0 {
		return nil
	}
	texts := []string{s}
	if pattern := strings.ReplaceAll(s, `\\`, `\`); scanning().regex.MatchString(pattern) {
		if texts = examples(pattern); strings.Contains(pattern, `\|`) { // grep's own way to write alternatives
			texts = append(texts, examples(strings.NewReplacer(`\|`, "|", `\(`, "(", `\)`, ")").Replace(pattern))...)
		}
		if !strings.Contains(s, `\`) {
			texts = append(texts, s)
		}
	} else if strings.HasPrefix(s, "*") || strings.HasSuffix(s, "*") {
		texts = []string{fromGlob(s)}
	}
	texts = slices.DeleteFunc(texts, func(s string) bool { return !c.keep(s, rank) })
	return texts[:min(len(texts), 1)]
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
		rank = 0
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

// examples returns texts that a regular expression matches, so that each of its alternatives is in one.
func examples(pattern string) []string {
	re, err := syntax.Parse(scanning().lookaround.ReplaceAllString(pattern, ""), syntax.Perl)
	if err != nil {
		return nil
	}
	return examplesOf(re)
}

func examplesOf(re *syntax.Regexp) []string {
	const most, longest = 12, 200
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 {
			return []string{strings.ToLower(string(re.Rune))}
		}
		return []string{string(re.Rune)}
	case syntax.OpCharClass:
		return membersOf(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return []string{"."}
	case syntax.OpStar, syntax.OpPlus, syntax.OpRepeat, syntax.OpCapture:
		all := examplesOf(re.Sub[0])
		if op := re.Sub[0].Op; re.Op == syntax.OpStar && (op == syntax.OpAnyChar || op == syntax.OpAnyCharNotNL || all[0] == " ") {
			return []string{" "}
		} else if re.Op == syntax.OpStar {
			break
		}
		for i := range all {
			all[i] = strings.Repeat(all[i], min(max(re.Min, 1), longest/max(len(all[i]), 1)))
		}
		return all
	case syntax.OpAlternate:
		var all []string
		for _, sub := range re.Sub {
			all = append(all, examplesOf(sub)...)
		}
		return all[:min(len(all), most)]
	case syntax.OpConcat:
		all := []string{""}
		for _, sub := range re.Sub {
			all = joinPairwise(all, examplesOf(sub))
		}
		return all
	}
	return []string{""}
}

// joinPairwise uses each head and each tail at least once, without taking every pair.
func joinPairwise(heads, tails []string) []string {
	joined := make([]string, max(len(heads), len(tails)))
	for i := range joined {
		joined[i] = heads[i%len(heads)] + tails[i%len(tails)]
	}
	return joined
}

// membersOf returns a plain character of a class, which is given as pairs of bounds.
func membersOf(bounds []rune) []string {
	for _, r := range " abcdefghijklmnopqrstuvwxyz0/-._ABCDEFGHIJKLMNOPQRSTUVWXYZ123456789;&|=:<>~*" {
		for pair := range slices.Chunk(bounds, 2) {
			if pair[0] <= r && r <= pair[1] {
				return []string{string(r)}
			}
		}
	}
	return []string{""}
}
