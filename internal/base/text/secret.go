package text

import (
	"slices"
	"strings"
	"unicode"
)

// Secrets finds all that looks like a token, the value of any name that IsSecretName accepts, and the passwords
// in well-known command lines. The spans may overlap.
func Secrets(s string) []Span {
	return slices.Concat(tokenLike(s), namedValues(s, IsSecretName), scanWords(s, passwordFlagAt))
}

// IsSecretName reports whether a key, variable, header or flag of this name holds a credential.
func IsSecretName(name string) bool {
	words := wordsOf(name)
	for len(words) > 1 && Among(words[len(words)-1], qualifiers) {
		words = words[:len(words)-1]
	}
	return endsInSecret(words, name == strings.ToUpper(name))
}

// IsSecret is IsSecretName, but also accepts a random value under a name such as TOKEN_FOR_WORK.
func IsSecret(name, value string) bool {
	return IsSecretName(name) || mayBeSecretName(name) && isRandom(value)
}

// Words that may follow a secret's name: those that say which one it is, and those that make it something else.
const (
	qualifiers = "prod production dev development stage staging test live local ci qa sandbox base b value v old new backup primary secondary default"
	properties = "file path dir url uri endpoint host domain id name type mode env var header count limit budget usage size length ttl expiry address enabled"
)

// wordsOf splits API_KEY, api-key and apiKey alike.
func wordsOf(name string) []string {
	var spaced strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(rune(name[i-1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func endsInSecret(words []string, isVariable bool) bool {
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	if strings.HasSuffix(last, "key") {
		joined := strings.Join(words, "")
		return hasAnySuffix(joined, "apikey", "accesskey", "secretkey", "privatekey", "authkey", "licensekey",
			"servicekey", "rolekey", "appkey", "adminkey", "masterkey", "signingkey", "encryptionkey", "subscriptionkey", "accountkey") ||
			len(words) > 1 && isVariable && !strings.Contains(joined, "publi")
	}
	return hasAnySuffix(last, "token", "secret", "password", "passwd", "passphrase", "credential", "credentials", "authorization") ||
		last == "auth" || last == "cookie" || len(words) > 1 && Among(last, "pat pass pwd pw")
}

const terseNames = "-pass -passin -passout -storepass -keypass --pass --pwd --pw --key --oauth2-bearer Pwd PASS JWT BEARER sig X-Amz-Signature X-Goog-Signature"

// mayBeSecretName accepts a secret's name with anything after it but a property, and the terse names of flags and URLs.
func mayBeSecretName(name string) bool {
	if Among(name, terseNames) {
		return true
	}
	words := wordsOf(name[:min(len(name), 200)])
	if len(words) == 0 || Among(words[len(words)-1], properties) {
		return false
	}
	for n := range words {
		if endsInSecret(words[:n+1], name == strings.ToUpper(name)) {
			return true
		}
	}
	return false
}

func hasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// namedValues finds the values after some names, as in JSON, YAML, a shell, a URL's query or a list of arguments.
func namedValues(s string, isSecret func(name string) bool) []Span {
	return scanWords(s, func(s string, name Span) (Span, bool) {
		start, ok := valueStart(s, name)
		inQuery := name.In(s) == "key" && name.Start > 0 && (s[name.Start-1] == '?' || s[name.Start-1] == '&')
		if !ok || !inQuery && !isSecret(name.In(s)) {
			return Span{}, false
		}
		value := valueAt(s, start)
		isHeader := hasAnySuffix(strings.ToLower(name.In(s)), "authorization", "cookie") && s[name.End] == ':'
		if value.Start == start && (isHeader || isScheme(value.In(s))) { // such a value has spaces in it
			value = run(s, start, func(c byte) bool { return c >= ' ' && strings.IndexByte("\"'\\`", c) < 0 })
		}
		if scheme, _, found := strings.Cut(value.In(s), " "); found && isScheme(scheme) {
			value.Start += len(scheme) + 1
		}
		return value, value.Len() >= 4 && strings.IndexByte("$<-", s[value.Start]) < 0
	})
}

func isScheme(word string) bool {
	return Among(strings.ToLower(word), "bearer basic token bot digest oauth apikey api-key key ssws negotiate")
}

// valueStart returns where the value of a name would start, and whether anything says that it has one.
func valueStart(s string, name Span) (int, bool) {
	closing := run(s, name.End, func(c byte) bool { return c == '"' || c == '\'' || c == '\\' })
	between := run(s, closing.End, func(c byte) bool { return strings.IndexByte(" \t:=,", c) >= 0 })
	isFlag := s[name.Start] == '-' || hasAnySuffix(s[:name.Start], "config set ", "configure set ", "setx ")
	isAssigned := strings.ContainsAny(between.In(s), ":=")
	if rest := s[between.End:]; isFlag && (strings.HasPrefix(rest, "\\\n") || strings.HasPrefix(rest, "\\\r\n")) {
		return run(s, between.End+1, func(c byte) bool { return c <= ' ' }).End, true
	}
	if lines := run(s, between.End, func(c byte) bool { return c <= ' ' }); lines.Len() > 0 { // it may be on the next line
		switch next := s[lines.End:]; {
		case isFlag && strings.HasPrefix(next, "- "):
			return lines.End + len("- "), true
		case strings.HasPrefix(next, `"`) || strings.HasPrefix(next, "'"):
			return lines.End, isFlag || isAssigned
		}
	}
	lacksColon := closing.Len() > 0 && !strings.Contains(between.In(s), ",") && strings.HasPrefix(s[between.End:], `"`)
	return between.End, isAssigned || (isFlag || lacksColon) && between.Len() > 0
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
