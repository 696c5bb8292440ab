package text

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Unshowable finds all that may be a secret: the Secrets, and what is too little evidence for a finding. The spans may overlap.
func Unshowable(s string) []Span {
	return slices.Concat(tokenLike(s), namedValues(s, mayBeSecretName), scanWords(s, literalAt), scanWords(s, passwordFlagAt),
		scanWords(s, pipedPasswordAt), scanWords(s, slashedPasswordAt), randomWords(s))
}

// Mask hides all that is Unshowable in a user's text.
func Mask(s string) string { return Hide(s, Unshowable(s)) }

// MaskTokens is Mask for a sentence of ours, in which "token: ..." is only words.
func MaskTokens(s string) string {
	return Hide(s, slices.Concat(Tokens(s), scanWords(s, slashedPasswordAt), randomWords(s)))
}

// randomWords finds keys by their look, whatever they are called. A commit's hash or a UUID counts only in a URL.
func randomWords(s string) []Span {
	var url Span
	return scanWords(s, func(s string, word Span) (Span, bool) {
		if word.End > url.End && strings.HasPrefix(s[word.End:], "://") {
			url = run(s, word.End, func(c byte) bool { return c > ' ' && c != '"' && c != '\'' })
		}
		w := word.In(s)
		if !isRandom(w) {
			return word, false
		}
		isHex := strings.Trim(w[strings.LastIndexByte(w, '_')+1:], "0123456789abcdefABCDEF-") == ""
		mayBeKey := word.Start < url.End || len(w) >= 32 && len(w) != commitLength && !strings.ContainsAny(w, "-_")
		return word, !isHex || mayBeKey && !namesVersion(s, word)
	})
}

const commitLength = 40

// namesVersion reports whether what comes before a hash says that it is a digest or a commit.
func namesVersion(s string, hash Span) bool {
	before := s[:hash.Start]
	return hasAnySuffix(before, "sha256:", "sha256=") ||
		hash.Len() == commitLength && hasAnySuffix(before, "/commit/", "/commits/", "/blob/", "/tree/", "/raw/", "/archive/", "@", ".git#")
}

// isRandom reports whether a word switches between small letters, capitals and digits more often than a name does.
func isRandom(word string) bool {
	const shortest, shortestWithoutDigits = 16, 24
	if len(word) < shortest {
		return false
	}
	var length, switches, numbers int
	var last byte
	for i := range len(word) {
		class := classOf(word[i])
		if class != 0 {
			length++
		}
		if class == '0' && last != '0' {
			numbers++
		}
		if class != last && class != 0 && last != 0 && (last != 'A' || class != 'a') {
			switches++
		}
		last = class
	}
	return length >= shortest && 10*switches >= 3*length && (numbers >= 2 || length >= shortestWithoutDigits) && !isCamelCase(word)
}

// isCamelCase reports whether a name is mostly capitalized words that can be spoken, as OAuth2ToS3V4Signer is.
func isCamelCase(name string) bool {
	const vowels, rare, shortestWord = "aeiouAEIOU", "jqxzJQXZ", 4
	inWords := 0
	for at := 0; at < len(name); {
		small := run(name, at, func(c byte) bool { return classOf(c) == 'a' })
		if at = small.End + 1; small.Len() == 0 {
			continue
		}
		if small.Start > 0 && classOf(name[small.Start-1]) == '0' {
			return false
		}
		word := name[max(small.Start-1, 0):small.End]
		clusters := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(vowels, r) })
		if !strings.ContainsAny(word, vowels) || slices.ContainsFunc(clusters, func(consonants string) bool { return len(consonants) > 3 }) {
			return false
		}
		if len(word) >= shortestWord && !strings.ContainsAny(word, rare) {
			inWords += len(word)
		}
	}
	return 2*inWords > len(name)
}

func classOf(c byte) byte {
	switch {
	case 'a' <= c && c <= 'z':
		return 'a'
	case 'A' <= c && c <= 'Z':
		return 'A'
	case '0' <= c && c <= '9':
		return '0'
	}
	return 0
}

// Hide puts a star for each character in the spans, but for line endings, so that positions stay the same.
func Hide(s string, spans []Span) string {
	if len(spans) == 0 {
		return s
	}
	hidden := make([]bool, len(s))
	for _, span := range spans {
		for i := max(span.Start, 0); i < min(span.End, len(s)); i++ {
			hidden[i] = s[i] != '\n' && s[i] != '\r'
		}
	}
	var out strings.Builder
	for i := range len(s) {
		if !hidden[i] {
			out.WriteByte(s[i])
		} else if utf8.RuneStart(s[i]) {
			out.WriteByte('*')
		}
	}
	return out.String()
}
