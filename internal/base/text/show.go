package text

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// Printable escapes what could move a terminal's cursor, start a line or reorder text.
func Printable(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, isUnprintable) {
		return s
	}
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if isUnprintable(r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.QuoteToASCII(s[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

func isUnprintable(r rune) bool {
	return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || r == '\uFEFF' ||
		r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}

// PrintableLines is Printable for text whose line endings and tabs should stay.
func PrintableLines(s string) string {
	var out strings.Builder
	for s != "" {
		i := strings.IndexAny(s, "\n\t")
		if i < 0 {
			out.WriteString(Printable(s))
			break
		}
		end := i
		if s[i] == '\n' && i > 0 && s[i-1] == '\r' {
			end--
		}
		out.WriteString(Printable(s[:end]))
		out.WriteString(s[end : i+1])
		s = s[i+1:]
	}
	return out.String()
}

// Shorten cuts s to at most limit characters, the last of them an ellipsis.
func Shorten(s string, limit int) string {
	n, cut := 0, 0
	for i := range s {
		if n++; n == limit {
			cut = i
		} else if n > limit {
			return s[:cut] + "…"
		}
	}
	return s
}

// Quote shows a value of the user's in a message: masked, short, printable and in double quotes.
func Quote(s string) string {
	const longest = 80
	// Masking comes before the last cut, which could leave half a secret that no pattern knows.
	return `"` + Printable(Shorten(Mask(Shorten(s, 8*longest)), longest)) + `"`
}

// ShellWord writes s as one word for a POSIX shell.
func ShellWord(s string) string {
	// The library refuses a line break, and may leave "!" in double quotes, where a terminal's shell expands it.
	if word, err := syntax.Quote(s, syntax.LangPOSIX); err == nil && !strings.Contains(s, "!") {
		return word
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// List joins words as a sentence does: "a, b or c".
func List(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

// QuoteList is List with each word quoted.
func QuoteList(words []string, conjunction string) string {
	quoted := make([]string, len(words))
	for i, w := range words {
		quoted[i] = Quote(w)
	}
	return List(quoted, conjunction)
}

// Number writes n with commas between its thousands.
func Number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}

// Count writes "1 file" or "2 files", for a noun whose plural adds an s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}
