package powershell

import (
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

// quoted reads a string in quotes, or a here-string.
func (p *parser) quoted() *neutral.Node {
	start := p.at
	switch {
	case p.take("@'"):
		return p.with(start, neutral.String, strings.Trim(p.skipTo("\n'@"), "\r\n"))
	case p.take(`@"`):
		p.skipTo("\n")
		return p.expanded(start, func() bool { return p.take("\n\"@") || p.take("\r\n\"@") })
	case p.take("'"):
		content := p.skipTo("'")
		for p.take("'") {
			content = p.src[start+1:p.at] + p.skipTo("'")
		}
		return p.with(start, neutral.String, strings.ReplaceAll(content, "''", "'"))
	}
	p.at++
	return p.expanded(start, func() bool { return p.take(`"`) && !p.sees(`"`) })
}

// bareword reads an argument that has no quotes.
func (p *parser) bareword() *neutral.Node {
	return p.expanded(p.at, func() bool { return p.at >= len(p.src) || !isInWord(p.peek()) })
}

// expanded reads text with variables in it, until ends says that it has read the end.
func (p *parser) expanded(start int, ends func() bool) *neutral.Node {
	var parts []*neutral.Node
	var plain []byte
	for !ends() {
		var inserted *neutral.Node
		switch {
		case p.at >= len(p.src):
			p.fail("a string is not closed")
		case p.sees("$("):
			inserted = p.primary()
		case p.sees("$") && p.at+1 < len(p.src) && (isInName(p.src[p.at+1]) || p.src[p.at+1] == '{'):
			inserted = p.variable()
		case p.at+1 < len(p.src) && p.take("`"):
			plain = append(plain, unescaped(p.peek()))
			p.at++
		default:
			plain = append(plain, p.peek())
			p.at++
		}
		if inserted != nil {
			parts, plain = append(parts, p.with(start, neutral.String, string(plain)), inserted), nil
		}
	}
	last := p.with(start, neutral.String, string(plain))
	if len(parts) == 0 {
		return last
	}
	return p.node(start, neutral.Concat, append(parts, last)...)
}

func unescaped(c byte) byte {
	if i := strings.IndexByte("nrt0", c); i >= 0 {
		return "\n\r\t\x00"[i]
	}
	return c
}

// variable reads one from its "$" or "@".
func (p *parser) variable() *neutral.Node {
	start := p.at
	p.at++
	switch {
	case p.take("{"):
		p.skipTo("}")
	case p.take("?"):
	case p.while(isInName) != "" && !p.sees("::") && p.take(":"):
		p.while(isInName)
	}
	name := strings.Trim(p.src[start+1:p.at], "{}")
	if scope, rest, ok := strings.Cut(name, ":"); ok {
		if name = rest; strings.EqualFold(scope, "env") {
			key := p.with(p.at-len(name), neutral.String, name)
			return p.node(start, neutral.Get, p.node(start, neutral.Env), key)
		}
	}
	switch name = strings.ToLower(name); name {
	case "true", "false":
		return p.with(start, neutral.Bool, name)
	case "null":
		return p.node(start, neutral.Null)
	case "psitem":
		name = "_"
	}
	return p.with(start, neutral.Name, name)
}

// withSlashes turns the backslashes of a written path into slashes, which PowerShell takes everywhere.
func withSlashes(path *neutral.Node) *neutral.Node {
	switch path.Op {
	case neutral.String:
		path.Text = strings.ReplaceAll(path.Text, `\`, "/")
	case neutral.Concat, neutral.Keyword:
		for _, part := range path.Kids {
			withSlashes(part)
		}
	}
	return path
}
