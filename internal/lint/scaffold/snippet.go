package scaffold

import "strings"

// PlainSnippet returns a snippet's text with each placeholder's default, for a client without snippets.
func PlainSnippet(snippet string) string {
	var out strings.Builder
	open := 0
	for i := 0; i < len(snippet); i++ {
		switch c, rest := snippet[i], snippet[i+1:]; {
		case c == '\\' && rest != "" && strings.IndexByte(`\$}`, rest[0]) >= 0:
			out.WriteByte(rest[0])
			i++
		case c == '$' && digits(rest) > 0:
			i += digits(rest)
		case c == '$' && strings.HasPrefix(rest, "{") && digits(rest[1:]) > 0:
			i += 1 + digits(rest[1:])
			if choices, isChoice := strings.CutPrefix(snippet[i+1:], "|"); isChoice {
				choices, _, _ = strings.Cut(choices, "|}")
				first, _, _ := strings.Cut(choices, ",")
				out.WriteString(first)
				i += len("|") + len(choices) + len("|}")
			} else if open++; strings.HasPrefix(snippet[i+1:], ":") {
				i++
			}
		case c == '}' && open > 0:
			open--
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

func digits(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }
