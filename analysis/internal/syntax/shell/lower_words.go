package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
)

// words lowers the words of a command. An expansion without quotes may give any number of them.
func (l *lowerer) words(words []*syntax.Word) []*node {
	nodes := make([]*node, len(words))
	for i, w := range words {
		nodes[i] = l.word(w)
		if w == nil || len(w.Parts) != 1 {
			continue
		}
		part := w.Parts[0]
		if quoted, ok := part.(*syntax.DblQuoted); ok && len(quoted.Parts) == 1 {
			part = quoted.Parts[0]
		}
		if p, ok := part.(*syntax.ParamExp); ok && listOf(p) != nil && !p.Length {
			nodes[i] = op(neutral.Spread, l.sliced(p, listOf(p)))
		} else if ok && part == w.Parts[0] {
			nodes[i] = op(neutral.Spread, nodes[i])
		}
	}
	return nodes
}

// listOf returns the list that $@ or ${name[@]} stands for, or nil.
func listOf(p *syntax.ParamExp) *node {
	if p.Param == nil {
		return nil
	} else if p.Param.Value == "@" || p.Param.Value == "*" {
		return neutral.Var(neutral.Positional)
	} else if index, ok := p.Index.(*syntax.Word); ok && (index.Lit() == "@" || index.Lit() == "*") {
		return neutral.Var(p.Param.Value)
	}
	return nil
}

func (l *lowerer) sliced(p *syntax.ParamExp, list *node) *node {
	if p.Slice != nil || p.Excl {
		return op(neutral.Slice, list, op(neutral.Unknown))
	}
	return list
}

func (l *lowerer) word(w *syntax.Word) *node {
	if w == nil {
		return neutral.Str("")
	}
	var parts []*node
	for _, part := range w.Parts {
		parts = append(parts, l.part(part, "")...)
	}
	return concat(parts)
}

func concat(parts []*node) *node {
	switch len(parts) {
	case 0:
		return neutral.Str("")
	case 1:
		return parts[0]
	}
	return op(neutral.Concat, parts...)
}

// The characters that a backslash escapes. Outside quotes it escapes any.
const (
	inQuotes       = "$`\"\\\n"
	inHereDocument = "$`\\\n"
	verbatim       = "none"
)

func (l *lowerer) part(part syntax.WordPart, escapes string) []*node {
	start := spanOf(part, l.source).Start
	switch part := part.(type) {
	case *syntax.Lit:
		if escapes == "" && isWindowsPath(part.Value) { // sh would drop the backslashes, which is another rule's finding
			return []*node{l.at(part, neutral.Str(strings.ReplaceAll(part.Value, `\`, "/")))}
		}
		return l.literal(part.Value, start, escapes)
	case *syntax.SglQuoted:
		if part.Dollar {
			return []*node{l.at(part, neutral.Str(strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\r`, "\r", `\'`, "'", `\\`, `\`).Replace(part.Value)))}
		}
		return l.literal(part.Value, start+1, verbatim)
	case *syntax.DblQuoted:
		var parts []*node
		for _, inner := range part.Parts {
			parts = append(parts, l.part(inner, inQuotes)...)
		}
		return parts
	case *syntax.ParamExp:
		return []*node{l.expansion(part)}
	case *syntax.CmdSubst:
		return []*node{l.substitution(part.Stmts)}
	case *syntax.ProcSubst: // a file that holds the output serves as the output
		return []*node{op(neutral.Unknown, l.substitution(part.Stmts))}
	}
	return []*node{l.arithmetic(part)}
}

func isWindowsPath(s string) bool {
	return strings.Contains(s, `\`) && hasScriptExtension(s) && !strings.Contains(s, `\ `)
}

func (l *lowerer) substitution(statements []*syntax.Stmt) *node {
	if len(statements) == 1 && statements[0].Cmd == nil && len(statements[0].Redirs) == 1 { // $(<file)
		r := statements[0].Redirs[0]
		return op(neutral.Read, l.at(r, neutral.With(neutral.Open, neutral.Reading, l.word(r.Word))))
	}
	return op(neutral.Capture, op(neutral.Subshell, l.block(statements)))
}

// literal cuts a text into runs that are written just so in the source, so that each character can be traced to its place.
func (l *lowerer) literal(s string, at int, escapes string) (runs []*node) {
	const mostSkipped = 3 // the parser drops a carriage return, and a backslash before a newline
	for i := 0; i < len(s); {
		if escapes != verbatim && s[i] == '\\' && i+1 < len(s) && (escapes == "" || strings.IndexByte(escapes, s[i+1]) >= 0) {
			if i, at = i+1, at+1; s[i] == '\n' {
				i, at = i+1, at+1
				continue
			}
		}
		at = min(at, len(l.source))
		at += max(strings.IndexByte(l.source[at:min(at+mostSkipped+1, len(l.source))], s[i]), 0)
		n := 1
		for i+n < len(s) && (escapes == verbatim || s[i+n] != '\\') && s[i+n-1] != '\n' && (s[i+n] != '\n' || !strings.HasPrefix(l.source[min(at+n, len(l.source)):], "\r")) {
			n++
		}
		run := neutral.Str(s[i : i+n])
		run.Span = text.Span{Start: at, End: min(at+n, len(l.source))}
		runs, i, at = append(runs, run), i+n, at+n
	}
	return runs
}

func (l *lowerer) hereDocument(r *syntax.Redirect) *node {
	if r.Hdoc == nil {
		return neutral.Str("")
	}
	escapes := inHereDocument
	if strings.ContainsAny(spanOf(r.Word, l.source).In(l.source), `'"\`) {
		escapes = verbatim
	}
	var parts []*node
	opensLine := true
	for _, part := range r.Hdoc.Parts {
		for _, n := range l.part(part, escapes) {
			if tabs := len(n.Text) - len(strings.TrimLeft(n.Text, "\t")); n.Op == neutral.String && opensLine && r.Op == syntax.DashHdoc {
				n.Text, n.Span.Start = n.Text[tabs:], min(n.Span.Start+tabs, n.Span.End)
			}
			parts, opensLine = append(parts, n), n.Op == neutral.String && strings.HasSuffix(n.Text, "\n")
		}
	}
	return concat(parts)
}

func (l *lowerer) variable(p *syntax.ParamExp) *node {
	name := p.Param.Value
	position, notPositional := strconv.Atoi(name)
	switch list := listOf(p); {
	case list != nil && p.Length, name == "#":
		return l.at(p, op(neutral.Length, cmp.Or(list, neutral.Var(neutral.Positional))))
	case list != nil:
		return op(neutral.Join, l.sliced(p, list), neutral.Str(" "))
	case name == "BASH_SOURCE":
		return op(neutral.ScriptPath)
	case name == "BASH_REMATCH" || p.Excl || p.Length:
		return op(neutral.Unknown)
	case notPositional == nil && position > 0:
		return l.at(p, op(neutral.Get, neutral.Var(neutral.Positional), integer(position-1)))
	case p.Index != nil:
		return op(neutral.Get, neutral.Var(name), op(neutral.Unknown))
	}
	return l.at(p.Param, neutral.Var(name))
}

func (l *lowerer) expansion(p *syntax.ParamExp) *node {
	if p.Param == nil {
		return op(neutral.Unknown)
	}
	v := l.variable(p)
	switch {
	case p.Repl != nil:
		return op(neutral.Alter, v, l.word(p.Repl.Orig))
	case p.Slice != nil:
		return op(neutral.Alter, v)
	case p.Exp == nil:
		return v
	}
	operand, written := l.word(p.Exp.Word), p.Exp.Op.String()
	if p.Exp.Word != nil {
		written += p.Exp.Word.Lit()
	}
	switch sign := strings.TrimPrefix(p.Exp.Op.String(), ":"); {
	case sign == "-":
		return op(neutral.Default, v, operand)
	case sign == "=":
		return op(neutral.Block, op(neutral.Assign, v, op(neutral.Default, v, operand)), v)
	case sign == "+":
		return op(neutral.If, isEmpty(v), neutral.Str(""), operand)
	case sign == "?", written == "%/":
		return v
	case sign == ",,":
		return neutral.With(neutral.Alter, neutral.Lower, v)
	case written == "%/*":
		return op(neutral.Dirname, v)
	case written == "##*/":
		return op(neutral.Basename, v)
	}
	return op(neutral.Alter, v, operand)
}

func isEmpty(n *node) *node { return op(neutral.Equal, n, neutral.Str("")) }

func hasSubstitution(w *syntax.Word) (found bool) {
	if w != nil {
		syntax.Walk(w, func(n syntax.Node) bool {
			_, isOne := n.(*syntax.CmdSubst)
			found = found || isOne
			return !found
		})
	}
	return found
}

func hasGlob(w *syntax.Word) bool {
	return slices.ContainsFunc(w.Parts, func(part syntax.WordPart) bool {
		literal, ok := part.(*syntax.Lit)
		return ok && strings.ContainsAny(literal.Value, "*?[")
	})
}
