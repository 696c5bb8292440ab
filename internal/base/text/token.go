package text

import (
	"slices"
	"strings"
	"unicode"
)

// tokenPrefixes open the credentials that well-known services issue.
var tokenPrefixes = [...]string{
	"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-",
	"npm_", "hf_", "pypi-", "sbp_", "ntn_", "figd_", "lin_api_", "tvly-", "ctx7sk-", "GOCSPX-", "ya29.",
	"sk_live_", "sk_test_", "rk_live_", "sk-", "AIza", "AKIA", "ASIA", "SG.", "eyJ",
	"hooks.slack.com/services/", "discord.com/api/webhooks/", "discordapp.com/api/webhooks/",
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
		return loginAt(s, word.End+len("://"))
	case (name == "Bearer" || name == "bearer" || name == "Basic") && strings.HasPrefix(rest, " "):
		if value := run(s, word.End+1, isTokenByte); value.Len() >= 8 {
			return value, !isWords(value.In(s))
		}
	case name == "KEY-----" && strings.HasSuffix(s[:word.Start], "PRIVATE "):
		body := run(s, word.End, func(c byte) bool { return c != '-' && (isTokenByte(c) || c <= ' ' || c == '\\') })
		return body, body.Len() >= 32 && !strings.Contains(s[max(word.Start-30, 0):word.Start], "END ")
	case strings.HasPrefix(rest, ":AA") && word.Len() >= 8 && strings.Trim(strings.TrimPrefix(name, "bot"), "0123456789") == "": // Telegram's
		value := run(s, word.End+1, isWordByte)
		return value, value.Len() >= 16
	}
	return prefixedAt(s, word.Start)
}

// loginAt finds the password of a URL, or a token that is given as its user.
func loginAt(s string, start int) (Span, bool) {
	authority := run(s, start, func(c byte) bool { return c > ' ' && strings.IndexByte(`/"'`, c) < 0 }).In(s)
	at := strings.LastIndexByte(authority, '@')
	user, password, _ := strings.Cut(authority[:max(at, 0)], ":")
	switch {
	case len(password) >= 3:
		return Span{start + at - len(password), start + at}, password[0] != '$'
	case isRandom(user) && !strings.Contains(authority, "sentry"): // Sentry's is public
		return Span{start, start + len(user)}, true
	}
	return Span{}, false
}

func prefixedAt(s string, start int) (Span, bool) {
	if len(s)-start < 16 || run(s[:start+16], start, isTokenByte).Len() < 16 {
		return Span{}, false // most words end here
	}
	for _, prefix := range tokenPrefixes {
		if s[start] == prefix[0] && strings.HasPrefix(s[start:], prefix) {
			if value := run(s, start+len(prefix), isTokenByte); value.Len() >= 16 {
				return value, !isWords(value.In(s))
			}
		}
	}
	return Span{}, false
}

// isWords tells "Bearer authentication" and "sk-learn-v2-pipelines" from a token.
func isWords(s string) bool {
	parts := strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune("-_./", r) })
	numbered := slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return !strings.ContainsFunc(part, unicode.IsDigit) })
	hasVersion := len(numbered) == 1 && len(numbered[0]) <= 4 && len(parts) > 2
	return (len(numbered) == 0 || hasVersion) && s[1:] == strings.ToLower(s[1:]) && (len(s) < 20 || strings.ContainsAny(s, "-_./"))
}
