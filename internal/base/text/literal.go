package text

import (
	"regexp"
	"strings"
	"sync"
)

// toLiteral matches what can stand between a name and the text that a script, or a mistyped file, gives it.
var toLiteral = sync.OnceValue(func() *regexp.Regexp {
	const closers, operators = `\\?["'”’]?[\])]* *`, `=>|\|\||\?\?|or|(: *\w+ *)?=|[:：] *\[?|, *"value":`
	return regexp.MustCompile(`^` + closers + `(` + operators + `) *\\?["'“‘` + "`]")
})

// literalAt finds the secret in os.getenv("TOKEN", "SECRET"), env.TOKEN || "SECRET", ${TOKEN:-SECRET} and their like.
func literalAt(s string, name Span) (Span, bool) {
	const reach = 200
	before, rest := s[:name.Start], s[name.End:min(name.End+reach, len(s))]
	start, ends := 0, "\"'`”’\\\r\n"
	switch {
	case !strings.ContainsAny(rest[:min(len(rest), 16)], "\"'`“‘”:") || !mayBeSecretName(name.In(s)):
	case strings.HasSuffix(before, "${") && strings.HasPrefix(rest, ":-"):
		start, ends = len(":-"), "}\r\n"
	case hasAnySuffix(before, `("`, `('`) && strings.HasPrefix(rest[1:], ","):
		if value := strings.TrimLeft(rest[2:], " "); strings.IndexAny(value, `"'`) == 0 {
			start = len(rest) - len(value) + 1
		}
	default:
		start = len(toLiteral().FindString(rest))
	}
	if start == 0 {
		return Span{}, false
	}
	value := rest[start:]
	if end := strings.IndexAny(value, ends); end >= 0 {
		value = value[:end]
	}
	if scheme, secret, found := strings.Cut(value, " "); found && isScheme(scheme) {
		start, value = start+len(scheme)+1, secret
	}
	return Span{name.End + start, name.End + start + len(value)}, len(value) >= 4 && strings.IndexByte("$<-", value[0]) < 0
}
