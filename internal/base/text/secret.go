package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// tokenPrefixes open the credentials that well-known services issue.
var tokenPrefixes = [...]string{
	"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-",
	"npm_", "hf_", "pypi-", "sbp_", "ntn_", "figd_", "lin_api_", "tvly-", "ctx7sk-", "GOCSPX-", "ya29.",
	"sk_live_", "sk_test_", "rk_live_", "sk-", "AIza", "AKIA", "ASIA", "SG.", "eyJ",
	"hooks.slack.com/services/", "discord.com/api/webhooks/",
}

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

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '-'
}

func isTokenByte(c byte) bool { return isWordByte(c) || strings.IndexByte(".+/=~", c) >= 0 }

// run returns the span of the bytes from start on that pass the test.
func run(s string, start int, passes func(byte) bool) Span {
	end := start
	for end < len(s) && passes(s[end]) {
		end++
	}
	return Span{start, end}
}

// scanWords gives find each word of s, and goes on after the word or after what find returned.
// Regular expressions would cost a hundred times as much, on every message and excerpt.
func scanWords(s string, find func(s string, word Span) (Span, bool)) []Span {
	var found []Span
	for at := 0; at < len(s); {
		word := run(s, at, isWordByte)
		at = max(word.End, at+1)
		if word.Len() == 0 {
			continue
		}
		span, ok := find(s, word)
		if at = max(at, span.End); ok {
			found = append(found, span)
		}
	}
	return found
}

func tokenLike(s string) []Span { return scanWords(s, tokenAt) }

func tokenAt(s string, word Span) (Span, bool) {
	switch name, rest := word.In(s), s[word.End:]; {
	case strings.HasPrefix(rest, "://"):
		authority := run(s, word.End+len("://"), func(c byte) bool { return c > ' ' && strings.IndexByte(`/"'`, c) < 0 })
		colon, at := strings.IndexByte(authority.In(s), ':'), strings.LastIndexByte(authority.In(s), '@')
		if colon >= 0 && at > colon+3 {
			return Span{colon + 1, at}.Shift(authority.Start), s[authority.Start+colon+1] != '$'
		}
	case (name == "Bearer" || name == "bearer" || name == "Basic") && strings.HasPrefix(rest, " "):
		if value := run(s, word.End+1, isTokenByte); value.Len() >= 8 {
			return value, !isWords(value.In(s))
		}
	case name == "KEY-----" && strings.HasSuffix(s[:word.Start], "PRIVATE "):
		body := run(s, word.End, func(c byte) bool { return c != '-' && (isTokenByte(c) || c <= ' ' || c == '\\') })
		return body, body.Len() >= 32 && !strings.Contains(s[max(word.Start-30, 0):word.Start], "END ")
	}
	if len(s)-word.Start < 16 || run(s[:word.Start+16], word.Start, isTokenByte).Len() < 16 {
		return Span{}, false // most words end here
	}
	for _, prefix := range tokenPrefixes {
		if s[word.Start] == prefix[0] && strings.HasPrefix(s[word.Start:], prefix) {
			if value := run(s, word.Start+len(prefix), isTokenByte); value.Len() >= 16 {
				return value, !isWords(value.In(s))
			}
		}
	}
	return Span{}, false
}

// isWords tells "Bearer authentication" and "sk-learn-style-pipelines" from a token.
func isWords(s string) bool {
	return !strings.ContainsFunc(s, unicode.IsDigit) && s[1:] == strings.ToLower(s[1:]) &&
		(len(s) < 20 || strings.ContainsAny(s, "-_./"))
}

// Secrets finds what should not be shown: all that looks like a token, and the value of any name that
// IsSecretName accepts. It errs towards hiding. The spans may overlap.
func Secrets(s string) []Span { return append(tokenLike(s), scanWords(s, namedValueAt)...) }

// namedValueAt finds the value after a name, as in JSON, YAML, a shell, a URL's query or a list of arguments.
func namedValueAt(s string, name Span) (Span, bool) {
	closing := run(s, name.End, func(c byte) bool { return c == '"' || c == '\'' || c == '\\' })
	between := run(s, closing.End, func(c byte) bool { return strings.IndexByte(" \t:=,", c) >= 0 })
	isFlag := s[name.Start] == '-' && between.Len() > 0
	if !isFlag && !strings.ContainsAny(between.In(s), ":=") {
		return Span{}, false
	}
	inQuery := name.In(s) == "key" && name.Start > 0 && (s[name.Start-1] == '?' || s[name.Start-1] == '&')
	if !inQuery && !IsSecretName(name.In(s)) {
		return Span{}, false
	}
	value := valueAt(s, between.End)
	for _, scheme := range [...]string{"Bearer", "Basic"} {
		if value.In(s) == scheme && value.End < len(s) {
			value = valueAt(s, value.End+1)
		} else if strings.HasPrefix(value.In(s), scheme+" ") {
			value.Start += len(scheme) + 1
		}
	}
	return value, value.Len() >= 4 && strings.IndexByte("$<-", s[value.Start]) < 0
}

func valueAt(s string, at int) Span {
	if strings.HasPrefix(s[at:], `\"`) {
		return run(s, at+2, func(c byte) bool { return c >= ' ' && c != '\\' })
	}
	if at == len(s) || s[at] != '"' && s[at] != '\'' {
		return run(s, at, func(c byte) bool { return c > ' ' && strings.IndexByte(`"',;&\{}[]()`, c) < 0 })
	}
	escaped := false
	return run(s, at+1, func(c byte) bool {
		inside := c >= ' ' && (c != s[at] || escaped)
		escaped = c == '\\' && !escaped
		return inside
	})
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
