package ide

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

// A half-typed YAML line is seldom valid, and a blank one is in no node. So outside brackets,
// the cursor's place comes from the indentation of the lines around it.

// yamlLine is the outline of one line.
type yamlLine struct {
	dashes []int // the column of each "- " that opens it
	column int   // where its key or value starts
	key    string
	keyAt  text.Span // the key, or all that is there when no colon follows
	value  text.Span
	isPair bool
	blank  bool // or only a comment
}

func outlineLine(src string, line text.Span) yamlLine {
	var l yamlLine
	s := line.In(src)
	for {
		l.column = len(s) - len(strings.TrimLeft(s[l.column:], " \t"))
		if !strings.HasPrefix(s[l.column:], "- ") {
			break
		}
		l.dashes = append(l.dashes, l.column)
		l.column += len("- ")
	}
	rest := s[l.column:]
	l.blank = len(l.dashes) == 0 && (rest == "" || rest[0] == '#')
	l.keyAt = text.Span{Start: line.Start + l.column, End: line.Start + l.column + len(strings.TrimRight(rest, " \t"))}
	if colon := strings.Index(rest+" ", ": "); colon > 0 && strings.IndexByte("[{#", rest[0]) < 0 {
		l.isPair, l.key, l.keyAt.End = true, strings.Trim(rest[:colon], `"'`), l.keyAt.Start+colon
		l.value = text.Trim(src, text.Span{Start: l.keyAt.End + 1, End: line.End})
	}
	return l
}

func (l yamlLine) indent() int {
	if len(l.dashes) > 0 {
		return l.dashes[0]
	}
	return l.column
}

func yamlCursor(f *model.File, block text.Span, offset int) *cursor {
	node := f.Tree().At(offset)
	for n := node; n != nil; n = n.Parent {
		if n.Style == tree.Flow && encloses(f.Text, n, offset) {
			return cursorIn(f.Text, n, offset)
		}
	}
	current := text.LineAt(f.Text, offset)
	if node.Is(tree.String) && node.Style == tree.Block && node.Span.Start < current.Start || strings.Contains(" "+f.Text[current.Start:offset], " #") {
		return nil // prose
	}
	var lines []yamlLine
	here := 0
	for at := block.Start; at < block.End || at == current.Start; at = text.NextLine(f.Text, at) {
		if at == current.Start {
			here = len(lines)
		}
		if lines = append(lines, outlineLine(f.Text, text.LineAt(f.Text, at))); at == len(f.Text) {
			break
		}
	}
	if len(lines) == 0 {
		return nil
	}
	line := &lines[here]
	if line.keyAt.Start > offset || line.keyAt.Len() == 0 {
		line.column, line.keyAt = offset-current.Start, text.Span{Start: offset, End: offset}
		line.isPair = false
	}
	c := climb(f.Text, lines, here)
	if node.IsText() && node.Span.Touches(offset) {
		c.node = node
	}
	return c.onLine(f, line, offset)
}

func (c *cursor) onLine(f *model.File, line *yamlLine, offset int) *cursor {
	switch {
	case line.isPair && offset == line.keyAt.End+1:
		return nil // the space after the colon is still to come
	case line.isPair && offset > line.keyAt.End:
		c.path = append(c.path, line.key)
		if offset > line.value.Start && strings.IndexAny(line.value.In(f.Text), "[{") == 0 {
			return c.inBrackets(f.Text, line.value.Start, offset)
		}
		return c.onText(f.Text, text.Span{Start: min(line.value.Start, offset), End: max(line.value.End, offset)}, offset).unlessBlank(f.Text, offset)
	case !line.keyAt.Touches(offset):
		return nil
	}
	schema := schemaAt(f, c.path)
	c.onKey, c.hasValue = line.isPair || schema == nil || schema.Kinds&tree.Object != 0, line.isPair
	return c.onText(f.Text, line.keyAt, offset)
}

// inBrackets follows a line from an opening bracket to the cursor, where the parser could not: one is still unclosed.
func (c *cursor) inBrackets(src string, start, offset int) *cursor {
	type bracket struct {
		depth    int // of the path outside it
		isObject bool
	}
	var open []bracket
	for i := start; i < offset; i++ {
		switch b := src[i]; {
		case b == '[' || b == '{':
			if open = append(open, bracket{len(c.path), b == '{'}); b == '[' {
				c.path = append(c.path, "")
			} else {
				c.around = append(c.around, map[string]string{})
			}
			c.onKey = b == '{'
		case b == ']' || b == '}':
			last := open[len(open)-1]
			if open, c.path, c.onKey = open[:len(open)-1], c.path[:last.depth], false; len(open) == 0 {
				return nil
			}
			if last.isObject {
				c.around = c.around[:len(c.around)-1]
			}
		case b == ':' && c.onKey:
			c.path, c.onKey = append(c.path, strings.Trim(src[start:i], ` "'`)), false
		case b == ',':
			if last := open[len(open)-1]; last.isObject && len(c.path) > last.depth {
				c.around[len(c.around)-1][c.path[last.depth]] = strings.Trim(src[start:i], ` "'`)
				c.path, c.onKey = c.path[:last.depth], true
			}
		default:
			continue
		}
		start = i + 1
	}
	c.inFlow = true
	return c.onText(src, text.Span{Start: offset - len(strings.TrimLeft(src[start:offset], " ")), End: offset}, offset)
}

func (c *cursor) unlessBlank(src string, offset int) *cursor {
	if strings.TrimSpace(c.word.In(src)) == "" {
		return c.between(offset)
	}
	return c
}

// climb goes from a line up through the lines that enclose it.
func climb(src string, lines []yamlLine, at int) *cursor {
	c := &cursor{}
	for column, skipOwn := lines[at].column, true; at >= 0; skipOwn = false {
		members, first := siblings(src, lines, at, column, skipOwn)
		c.around = append(c.around, members)
		inList := false
		if first == at || lines[first].column == column {
			for _, dash := range slices.Backward(lines[first].dashes) {
				c.path, column, inList = append(c.path, ""), dash, true
			}
		}
		// A list may be in the same column as its key.
		for at = first - 1; at >= 0; at-- {
			if l := lines[at]; l.isPair && (l.column < column || inList && l.column == column) {
				c.path, column = append(c.path, l.key), l.column
				break
			}
		}
	}
	slices.Reverse(c.path)
	slices.Reverse(c.around)
	return c
}

// siblings returns the members of the object that has a key in this column on one line, and its first line.
func siblings(src string, lines []yamlLine, at, column int, skipOwn bool) (members map[string]string, first int) {
	members, first = map[string]string{}, at
	add := func(i int) {
		if l := lines[i]; l.isPair && l.column == column && (i != at || !skipOwn) {
			members[l.key] = strings.Trim(l.value.In(src), `"'`)
		}
	}
	add(at)
	for i := at - 1; i >= 0 && len(lines[first].dashes) == 0 && (lines[i].blank || lines[i].column >= column); i-- {
		if add(i); !lines[i].blank && lines[i].column == column {
			first = i
		}
	}
	for i := at + 1; i < len(lines) && (lines[i].blank || lines[i].indent() >= column); i++ {
		add(i)
	}
	return members, first
}
