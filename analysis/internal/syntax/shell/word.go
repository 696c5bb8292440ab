package shell

import (
	"path"
	"sort"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// word is one argument.
type word struct {
	text    string    // without quotes and escapes; expansions stay as they are written
	raw     string    // as written
	span    text.Span // in the walker's text
	arg     int       // its index in an argument list
	quote   byte      // ' or " when one pair holds it all; noShell in an argument list; mixed; or 0
	root    string    // what the expansion that opens it stands for, if that can be named
	rootLen int       // that expansion's length in text
	expands bool      // it has some other expansion
	anchors []anchor
}

const (
	noShell = 'a'
	mixed   = 'm'
)

// anchor says that a word's text runs in step with the source from here to the next anchor.
type anchor struct{ text, source int }

func argument(index int, s string) word {
	return word{text: s, raw: s, span: text.Span{End: len(s)}, arg: index, quote: noShell, anchors: []anchor{{}}}
}

func (w *word) isLiteral() bool { return !w.expands && w.root == "" }

func (w *word) sourceOffset(offset int) int {
	i := sort.Search(len(w.anchors), func(i int) bool { return w.anchors[i].text > offset })
	if i == 0 {
		return w.span.Start
	}
	return min(w.anchors[i-1].source+offset-w.anchors[i-1].text, w.span.End)
}

// decoder builds a word.
type decoder struct {
	word
	src string
	out strings.Builder
}

func (w *walker) word(node *syntax.Word) word {
	d := decoder{src: w.src, word: word{span: w.span(node), arg: w.arg}}
	d.raw = d.span.In(w.src)
	for _, part := range node.Parts {
		d.part(part, false)
	}
	if len(node.Parts) > 1 && d.quote != 0 || d.quote == 0 && strings.Contains(d.raw, `\`) {
		d.quote = mixed
	}
	d.text = d.out.String()
	if d.root == "" && strings.HasPrefix(d.raw, "~") {
		if d.raw == "~" || d.raw[1] == '/' {
			d.root, d.rootLen = "HOME", 1
		} else {
			d.expands = true
		}
	}
	return d.word
}

func (d *decoder) add(s string, source int) {
	d.anchors = append(d.anchors, anchor{d.out.Len(), source})
	d.out.WriteString(s)
}

func (d *decoder) part(part syntax.WordPart, inQuotes bool) {
	span := spanOf(part, d.src)
	switch part := part.(type) {
	case *syntax.Lit:
		d.literal(part.Value, span.Start, inQuotes)
	case *syntax.SglQuoted:
		d.quote, d.expands = '\'', d.expands || part.Dollar
		d.add(part.Value, span.Start+1)
	case *syntax.DblQuoted:
		d.quote, d.expands = '"', d.expands || part.Dollar
		for _, inner := range part.Parts {
			d.part(inner, true)
		}
	default:
		if root := rootOf(part, span.In(d.src)); root != "" && d.out.Len() == 0 {
			d.root, d.rootLen = root, span.Len()
		} else {
			d.expands = true
		}
		d.add(span.In(d.src), span.Start)
	}
}

func (d *decoder) literal(s string, source int, inQuotes bool) {
	start := 0
	for i := 0; i < len(s)-1; i++ {
		if s[i] == '\\' && (!inQuotes || strings.IndexByte("$`\"\\", s[i+1]) >= 0) {
			d.add(s[start:i], source+start)
			d.anchors = append(d.anchors, anchor{d.out.Len(), source + i})
			d.out.WriteByte(s[i+1])
			i++
			start = i + 1
		}
	}
	d.add(s[start:], source+start)
}

func rootOf(part syntax.WordPart, written string) string {
	switch part := part.(type) {
	case *syntax.ParamExp:
		if isPlain(part) {
			return part.Param.Value
		}
	case *syntax.CmdSubst:
		switch strings.TrimSuffix(strings.Trim(written, "$()` "), " 2>/dev/null") {
		case "git rev-parse --show-toplevel":
			return model.RepositoryRoot
		case "pwd":
			return "PWD"
		}
	}
	return ""
}

// isPlain reports whether an expansion is $NAME or ${NAME}.
func isPlain(p *syntax.ParamExp) bool {
	return p.Param != nil && p.Exp == nil && p.Repl == nil && p.Slice == nil && p.Index == nil && !p.Length && !p.Excl
}

// location is a path, as far as it is known.
type location struct {
	root, path string
	unknown    bool
}

// location reads a word as a path.
func (w *word) location() location {
	at := location{root: w.root, path: w.text[w.rootLen:], unknown: w.expands}
	if w.hasBackslashes() {
		at.path = strings.ReplaceAll(strings.ReplaceAll(strings.Trim(w.raw, `"'`), `\\`, "/"), `\`, "/")
	}
	if at.root != "" {
		at.unknown = at.unknown || at.path != "" && at.path[0] != '/'
		at.path = strings.TrimLeft(at.path, "/")
	}
	if at.root == "PWD" {
		at.root, at.path = "", "./"+at.path
	}
	// A glob, a placeholder, a variable of cmd.exe or a URL.
	at.unknown = at.unknown || strings.ContainsAny(at.path, "*?[{<%$`~\\\n") || strings.Contains(at.path, "://")
	return at
}

// hasBackslashes reports whether a word uses them as separators, not to escape something.
func (w *word) hasBackslashes() bool {
	i := strings.IndexByte(w.raw, '\\')
	return w.isLiteral() && i > 0 && i < len(w.raw)-1 && strings.IndexByte(" '\"()&$\n\r", w.raw[i+1]) < 0
}

// from returns where a path leads when it is followed from dir.
func (l location) from(dir location) location {
	if l.root != "" || path.IsAbs(l.path) || hasDrive(l.path) {
		l.path = path.Clean(l.path)
		return l
	}
	return location{dir.root, path.Join(dir.path, l.path), l.unknown || dir.unknown}
}

// shellPath says where a word is in the outermost text, and how to put another path there.
func (w *walker) shellPath(of *word) model.ShellPath {
	whole, inner, quote, escape := w.outerSpan(of.span), of.span, of.quote, w.escape
	if (quote == '\'' || quote == '"') && inner.Len() > 2 {
		inner = text.Span{Start: inner.Start + 1, End: inner.End - 1}
	}
	p := model.ShellPath{Arg: of.arg, Span: w.outerSpan(inner)}
	if escape == nil {
		return p
	}
	p.Rewrite = func(path string) text.Edit {
		if quote == noShell || !strings.ContainsAny(path, " \t\n'\"\\$`&|;<>()*?[]{}#!") {
			return text.Edit{Span: p.Span, New: path}
		}
		return text.Edit{Span: whole, New: escape(`"` + inDoubleQuotes(path) + `"`)}
	}
	return p
}

// escaping returns how to write text into a word that is itself shell text, or nil if that is not simple.
func (w *walker) escaping(of *word) func(string) string {
	outer := w.escape
	switch {
	case outer == nil:
	case of.quote == noShell:
		return outer
	case of.quote == '\'':
		return func(s string) string { return outer(strings.ReplaceAll(s, "'", `'\''`)) }
	case of.quote == '"':
		return func(s string) string { return outer(inDoubleQuotes(s)) }
	}
	return nil
}

func asIs(s string) string { return s }

func inDoubleQuotes(s string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(s)
}

// spanOf keeps a node's span inside the text: the parser's positions can overshoot after escapes in backquotes.
func spanOf(node syntax.Node, src string) text.Span {
	end := min(int(node.End().Offset()), len(src))
	return text.Span{Start: min(int(node.Pos().Offset()), end), End: end}
}

func (w *walker) span(node syntax.Node) text.Span { return spanOf(node, w.src) }

func (w *walker) outerSpan(span text.Span) text.Span {
	if w.place == nil {
		return span
	}
	start := w.place(span.Start)
	return text.Span{Start: start, End: max(w.place(span.End), start)}
}
