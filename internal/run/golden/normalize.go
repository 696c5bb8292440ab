package golden

import (
	"regexp"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// Normalize replaces what differs from run to run with fixed tokens. The user's patterns go first, so that they
// are written against the output as it is.
func Normalize(s string, patterns []model.Replacement) string {
	s = text.Unix(s)
	for _, p := range patterns {
		s = p.Pattern.ReplaceAllString(s, p.With)
	}
	var out strings.Builder
	copied := 0
	for i := 0; i < len(s); i++ {
		if !startsWord(s, i) {
			continue
		}
		if token, n := noiseAt(s, i); n > 0 {
			out.WriteString(s[copied:i])
			out.WriteString(token)
			copied = i + n
			i = copied - 1
		}
	}
	return out.String() + s[copied:]
}

type noisePatterns struct {
	isoTime, compactTime, wordyTime, clock, runField, runName, tempRoot *regexp.Regexp
}

// All are anchored, and tried only where a cheap test passes: searching with them is ten times slower.
var noise = sync.OnceValue(func() *noisePatterns {
	const (
		named = ` (?:UTC|GMT|[CEW]ES?T|[ECMP][SD]T|[BIJK]ST|AE[SD]T)\b`
		zone  = `(?:Z|(?:` + named + `)? ?[+-]\d\d:?\d\d|[+-]\d\d\b)?(?:` + named + `)?`
		clock = `[0-2]?\d:[0-5]\d:[0-6]\d(?:[.,]\d+)?`
		day   = `(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)`
		month = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)`
		slash = `(?:\\+|/)`
	)
	at := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) }
	return &noisePatterns{
		isoTime:     at(`\d{4}[-/]\d\d[-/]\d\d[Tt _](?:` + clock + `|\d\d:\d\d|\d\d-\d\d-\d\d)` + zone),
		compactTime: at(`20\d\d[01]\d[0-3]\d[T_-][0-2]\d[0-5]\d[0-6]\d` + zone),
		wordyTime:   at(day + `, \d\d? ` + month + ` \d{4} ` + clock + zone + `|` + day + ` ` + month + ` +\d\d? ` + clock + `(?: [AP]M)?(?: [A-Z]{3,5}| [+-]\d+)? \d{4}`),
		clock:       at(clock + `(?: [AP]M)?` + zone),
		runField:    at(`((?i:run[ _-]?id)(\\?["'])?(?: *[:=] *| +)(\\?["'])?)([\w-]+)`),
		runName:     at(`((?i:run)[_-])([[:alnum:]]+(?:-(?:[[:xdigit:]]{4,}|\d+)\b)*)`),
		tempRoot: at(`((?:/private)?(?:/var)?/tmp|(?:/private)?/var/folders/[^/\s]+/[^/\s]+/T|` +
			`(?i:[a-z]:` + slash + `(?:Users` + slash + `[^\\/\n]+` + slash + `AppData` + slash + `Local|Windows)` + slash + `Temp))` +
			`(` + slash + `)(pytest-of-[\w.-]+` + slash + `pytest-\d+|[\w.-]*\w)`),
	}
})

// noiseAt returns the token for the noise that starts at the word s[i:], and that noise's length, or 0.
func noiseAt(s string, i int) (token string, n int) {
	const longestNoise = 400
	rest := s[i:min(len(s), i+longestNoise)]
	if n := uuidLength(rest); n > 0 {
		return "<UUID>", n
	}
	if n := timeLength(s, i, rest); n > 0 {
		return "<TIME>", n
	}
	switch {
	case len(rest) > 3 && strings.EqualFold(rest[:3], "run"):
		return runID(rest)
	case rest[0] == '/' && strings.IndexByte("tvp", byteAt(rest, 1)) >= 0 && strings.IndexByte(".~}>", byteAt(s, i-1)) < 0,
		byteAt(rest, 1) == ':' && (byteAt(rest, 2) == '\\' || byteAt(rest, 2) == '/'):
		return tempPath(rest)
	}
	return "", 0
}

// startsWord also holds after an escape such as \n in a JSON string, and after the T of a time whose date is gone.
func startsWord(s string, i int) bool {
	before := byteAt(s, i-1)
	return !isLetter(before) && !isDigit(before) ||
		byteAt(s, i-2) == '\\' && (before == 'n' || before == 't') ||
		before == 'T' && byteAt(s, i-2) == '>'
}

func startsOtherNoise(s string) bool { return uuidLength(s) > 0 || timeLength(s, 0, s) > 0 }

func uuidLength(s string) int {
	const form = "00000000-0000-0000-0000-000000000000"
	if len(s) < len(form) || s[8] != '-' {
		return 0
	}
	for i := range len(form) {
		if form[i] == '-' && s[i] != '-' || form[i] != '-' && !isHex(s[i]) {
			return 0
		}
	}
	return len(form)
}

func timeLength(s string, i int, rest string) int {
	const longestTime = 64 // a match costs in proportion to the text that it is offered
	rest = rest[:min(len(rest), longestTime)]
	switch first := rest[0]; {
	case first == '2' && (byteAt(rest, 4) == '-' || byteAt(rest, 4) == '/'), first == '1' && byteAt(rest, 4) == '-':
		return len(noise().isoTime.FindString(rest))
	case isDigit(first) && (byteAt(rest, 1) == ':' || byteAt(rest, 2) == ':'):
		n := len(noise().clock.FindString(rest))
		if partOfLongerValue(s, i, n) {
			return 0
		}
		return n
	case first == '2' && strings.IndexByte("T_-", byteAt(rest, 8)) >= 0:
		return len(noise().compactTime.FindString(rest))
	case strings.IndexByte("MTWFS", first) >= 0 && (byteAt(rest, 3) == ',' || byteAt(rest, 3) == ' '):
		return len(noise().wordyTime.FindString(rest))
	}
	return 0
}

// partOfLongerValue tells a clock time from three fields of a MAC address or of file.go:10:15:20.
func partOfLongerValue(s string, i, n int) bool {
	after := byteAt(s, i+n)
	return byteAt(s, i-1) == ':' && isDigit(byteAt(s, i-2)) || isDigit(after) ||
		after == ':' && (isDigit(byteAt(s, i+n+1)) || isLetter(byteAt(s, i+n+1)))
}

func runID(s string) (token string, n int) {
	if byteAt(s, 3)|0x20 == 'i' || byteAt(s, 4)|0x20 == 'i' {
		if m := noise().runField.FindStringSubmatch(s); m != nil {
			return labelledRunID(s, m)
		}
	}
	if s[3] != '_' && s[3] != '-' {
		return "", 0
	}
	m := noise().runName.FindStringSubmatch(s)
	if m == nil || len(m[2]) < 4 || !strings.ContainsAny(m[2], digits) || !looksRandom(m[2]) || startsOtherNoise(s[len(m[1]):]) {
		return "", 0
	}
	return m[1] + "<RUN_ID>", len(m[0])
}

// labelledRunID takes a match of runField at the start of s.
func labelledRunID(s string, m []string) (token string, n int) {
	label, keyQuote, valueQuote, id := m[1], m[2], m[3], m[4]
	isProse := !strings.ContainsAny(label, ":=") && !strings.ContainsAny(id, digits)
	switch {
	case isProse || startsOtherNoise(s[len(label):]):
		return "", 0
	case valueQuote == "": // A number in JSON becomes a string, so that the text stays JSON.
		return label + keyQuote + "<RUN_ID>" + keyQuote, len(m[0])
	}
	return label + "<RUN_ID>", len(m[0])
}

// tempPath replaces the system's temporary folder and the random part of the name below it. The rest of the path
// stays, since output in the wrong folder is a real change.
func tempPath(s string) (token string, n int) {
	m := noise().tempRoot.FindStringSubmatch(s)
	if m == nil {
		return "", 0
	}
	root, slash, name := m[1], m[2], m[3]
	stable, ok := stablePrefix(name)
	if !ok {
		return "<TMP>", len(root)
	}
	return "<TMP>" + slash + stable + "<RANDOM>" + extension(name), len(m[0])
}

// stablePrefix returns the words before a name's random part, if it has one.
func stablePrefix(name string) (string, bool) {
	name = strings.TrimSuffix(name, extension(name))
	if strings.HasPrefix(name, "pytest-of-") {
		return "pytest-", true
	}
	if pythonName := len("tmp12345678"); strings.HasPrefix(name, "tmp") && len(name) == pythonName && !strings.ContainsAny(name, "-.") {
		return "tmp", true
	}
	for start := 0; start < len(name); {
		word := name[start:]
		if end := strings.IndexAny(word, "-._"); end >= 0 {
			word = word[:end]
		}
		if looksRandom(word) {
			return name[:start], true
		}
		start += len(word) + 1
	}
	return "", false
}

func extension(name string) string {
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 || len(name)-dot > len(".jsonl") || strings.Trim(name[dot+1:], lowerCase) != "" {
		return ""
	}
	return name[dot:]
}

const (
	digits    = "0123456789"
	lowerCase = "abcdefghijklmnopqrstuvwxyz"
)

// looksRandom takes x81k, 48213 and QzkWab for random, but not reports, Reports, v2 or report2.
func looksRandom(word string) bool {
	if len(word) < 3 {
		return false
	}
	stem := strings.TrimRight(word, digits)
	switch {
	case strings.ContainsAny(stem, digits), len(word)-len(stem) > 2:
		return true
	case stem != word:
		return len(stem) < 4 || !strings.ContainsAny(stem, "aeiouy")
	}
	return len(word) >= 6 && strings.ToLower(word[1:]) != word[1:]
}

// byteAt returns 0 outside s.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isHex(c byte) bool    { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
