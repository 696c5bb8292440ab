package mcp

import (
	"slices"
	"strings"
	"unicode"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

// findCredentials walks the whole file, since a server under a wrong key holds secrets all the same.
// All that might be a secret is hidden; only what surely is one becomes a server's Credential.
func findCredentials(f *model.File, n *tree.Node, server *model.Server, servers map[*tree.Node]*model.Server) {
	if n == nil {
		return
	}
	if s := servers[n]; s != nil {
		server = s
	}
	previous := ""
	for _, item := range n.Items {
		if item.Is(tree.String | tree.Number) {
			name := item.Name()
			if strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") && item.Key == nil {
				name = previous
			}
			examine(f, item, name, server)
		}
		findCredentials(f, item, server, servers)
		previous = item.Text
	}
}

func examine(f *model.File, n *tree.Node, name string, server *model.Server) {
	hidden, unambiguous := text.Secrets(n.Text), text.Tokens(n.Text)
	if text.IsSecret(name, n.Text) && !strings.HasPrefix(n.Text, "-") {
		hidden = append(hidden, withoutScheme(n.Text))
	}
	for _, span := range hidden {
		if value := span.In(n.Text); value != "" && !isVariable(value) {
			f.Secrets = append(f.Secrets, n.Sub(span.Start, span.End))
		}
	}
	if len(unambiguous) == 0 {
		unambiguous = slices.DeleteFunc(hidden, func(span text.Span) bool { return !looksSecret(span.In(n.Text)) })
	}
	if len(unambiguous) > 0 && server != nil && !isLocalDefault(n.Text, unambiguous[0]) {
		if name == "" {
			name = n.Parent.Name()
		}
		server.Credentials = append(server.Credentials, model.Credential{Span: n.Sub(unambiguous[0].Start, unambiguous[0].End), Holder: name})
	}
}

// isLocalDefault recognises the password in postgres://app:app@localhost, which guards nothing.
func isLocalDefault(url string, password text.Span) bool {
	rest, value := url[password.End:], password.In(url)
	return (strings.HasPrefix(rest, "@localhost") || strings.HasPrefix(rest, "@127.0.0.1")) && !looksSecret(value) ||
		strings.HasPrefix(rest, "@") && strings.HasSuffix(url[:password.Start], "//"+value+":")
}

func withoutScheme(value string) text.Span {
	scheme, _, found := strings.Cut(value, " ")
	if found && slices.Contains([]string{"bearer", "basic", "token"}, strings.ToLower(scheme)) {
		return text.Span{Start: len(scheme) + 1, End: len(value)}
	}
	return text.Span{End: len(value)}
}

// isVariable recognises a value that is one ${NAME} or $NAME, which a message may need to quote.
func isVariable(value string) bool {
	if name, ok := strings.CutPrefix(value, "${"); ok {
		return strings.IndexByte(name, '}') == len(name)-1 && !strings.Contains(name, ":-")
	}
	return value[0] == '$' && strings.Trim(value[1:], "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
}

// looksSecret checks a value whose name says that it is a secret. Such names also hold switches, paths,
// other variables' names and the default passwords of local services, which are plain short words.
func looksSecret(value string) bool {
	const shortest, longestWords = 8, 20
	switch {
	case len(value) < shortest, text.IsPlaceholder(value), strings.Contains(value, "://"), strings.ContainsAny(value, `\<`), strings.HasPrefix(value, "env:"):
		return false
	case strings.IndexAny(value, "/~.") == 0, strings.HasSuffix(value, ".json"), strings.HasSuffix(value, ".pem"), strings.HasSuffix(value, ".txt"):
		return false
	case strings.Contains(value, "_") && strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == "":
		return false
	}
	isWords := !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLower(r) && !strings.ContainsRune("-_ .", r) })
	return !isWords || len(value) > longestWords && !strings.ContainsAny(value, "_ ") && !text.IsSecretName(value)
}
