package text

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Both patterns are compiled on first use: a clean run shows no text of the user's.
var (
	// issuedToken has one group for each form: the part to hide.
	issuedToken = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|npm_|hf_|pypi-|sbp_|ntn_|figd_|lin_api_|` +
			`tvly-|ctx7sk-|GOCSPX-|ya29\.|[sr]k_(?:live|test)_|sk-|AIza|SG\.|eyJ)([\w.+/=-]{16,})` +
			`|\bA[KS]IA([0-9A-Z]{16})\b` +
			`|\b(?:[Bb]earer|Basic) +([\w.~+/=-]{8,})` +
			`|://[^\s/:@"']*:([^\s/@"']{3,})@` +
			`|(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{16,})` +
			`|-----BEGIN [A-Z ]*PRIVATE KEY-----((?:\\[nr]|[\s\w+/=]){16,})`)
	})
	// namedValue is a name and its value, as in JSON, YAML, a shell, a URL's query or a list of arguments.
	namedValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)([\w-]*(?:key|token|secret|passw(?:or)?d|pass|pwd|credentials?|auth|authorization|pat|cookie))` +
			`(\\?["']?\s*[:=]\s*|["']\s*,\s*| +)(?:\\?"((?:[^"\\\n]|\\[^"\n])+)|'([^'\n]+)|([^\s"',;&\\{}\[\]()]+))`)
	})
)

// IsSecretName reports whether a key, variable, header or flag of this name holds a credential.
func IsSecretName(name string) bool {
	lower := strings.ToLower(name)
	words := strings.FieldsFunc(lower, func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 {
		return false
	}
	last, folded := words[len(words)-1], Fold(lower)
	if strings.HasSuffix(last, "key") {
		return hasAnySuffix(folded, "apikey", "accesskey", "secretkey", "privatekey", "authkey", "licensekey",
			"servicekey", "rolekey", "appkey", "adminkey", "masterkey", "signingkey", "encryptionkey", "subscriptionkey") ||
			len(words) > 1 && name == strings.ToUpper(name) && !strings.Contains(folded, "publi")
	}
	return hasAnySuffix(last, "token", "secret", "password", "passwd", "credential", "credentials", "authorization") ||
		last == "auth" || last == "cookie" || len(words) > 1 && (last == "pat" || last == "pass" || last == "pwd")
}

func hasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// IsPlaceholder reports whether value stands for a credential without being one.
func IsPlaceholder(value string) bool {
	lower := strings.ToLower(value)
	if lower == "" || strings.ContainsAny(lower[:1], "$<{%[") {
		return true
	}
	return slices.ContainsFunc([]string{
		"${", "{{", "your", "example", "placeholder", "changeme", "change_me", "change-me", "replace", "redacted",
		"insert", "dummy", "xxxx", "***", "...", "…", "_here", "-here", "todo",
	}, func(mark string) bool { return strings.Contains(lower, mark) })
}

// Tokens finds the credentials in s that their form alone gives away: a vendor's prefix, a bearer token,
// a password in a URL, a private key. It is strict enough for a rule to report what it finds.
func Tokens(s string) []Span {
	return slices.DeleteFunc(tokenLike(s), func(span Span) bool { return IsPlaceholder(span.In(s)) })
}

func tokenLike(s string) []Span {
	var found []Span
	for _, m := range issuedToken().FindAllStringSubmatchIndex(s, -1) {
		span := firstGroup(m[2:])
		inURL := strings.HasPrefix(s[m[0]:], "://")
		if value := span.In(s); value[0] != '$' && (inURL || !isWords(value)) {
			found = append(found, span)
		}
	}
	return found
}

// isWords tells "Bearer authentication" and "sk-learn-style-pipelines" from a token.
func isWords(s string) bool {
	return !strings.ContainsFunc(s, unicode.IsDigit) && s[1:] == strings.ToLower(s[1:]) && !strings.Contains(s, "aaaa")
}

func firstGroup(groups []int) Span {
	for groups[0] < 0 {
		groups = groups[2:]
	}
	return Span{groups[0], groups[1]}
}

// Secrets finds what should not be shown: all that looks like a token, and the value of any name that
// IsSecretName accepts. It errs towards hiding. The spans may overlap.
func Secrets(s string) []Span {
	found := tokenLike(s)
	for _, m := range namedValue().FindAllStringSubmatchIndex(s, -1) {
		name, between, value := s[m[2]:m[3]], s[m[4]:m[5]], firstGroup(m[6:])
		isFlag := name[0] == '-'
		inQuery := name == "key" && m[2] > 0 && strings.IndexByte("?&", s[m[2]-1]) >= 0
		if (IsSecretName(name) || inQuery) && (isFlag || strings.ContainsAny(between, ":=")) &&
			value.Len() >= 4 && !strings.ContainsAny(value.In(s)[:1], "$<") && value.In(s) != "Bearer" {
			found = append(found, value)
		}
	}
	return found
}

// Mask hides the Secrets of s.
func Mask(s string) string { return Hide(s, Secrets(s)) }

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
