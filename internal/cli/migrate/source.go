package migrate

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
)

// source is a file of the old set-up.
type source struct {
	path     string
	text     string     // without a byte order mark, and with "\n"
	root     *tree.Node // its JSON or frontmatter; may be nil
	body     string     // what follows the frontmatter
	personal string     // why nothing of it may go into a committed file, or ""

	claimed map[*tree.Node]bool // the parts that a converter has dealt with
	lines   *text.Lines
}

func (s *source) line(offset int) int {
	if s.lines == nil {
		s.lines = text.NewLines(s.text)
	}
	return s.lines.Position(min(offset, len(s.text)), text.CodePoints).Line + 1
}

// get returns the part that some keys lead to, or nil.
func (s *source) get(keys ...string) *tree.Node {
	node := s.root
	for _, key := range keys {
		node = node.Get(key)
	}
	return node
}

// take claims a part, and returns it.
func (s *source) take(keys ...string) *tree.Node {
	node := s.get(keys...)
	if node != nil {
		s.claimed[node] = true
	}
	return node
}

func (i *Item) malformed(line int, cause string) {
	i.leave(fmt.Sprintf("%s:%d: %s", i.Path, line, cause))
	i.Line, i.Malformed = line, true
}

// read returns a file as text. If it cannot, it adds an item that says why, and returns nil.
func (p *planner) read(file string) *source {
	saved, err := p.files.Read(p.abs(file))
	src := &source{path: file, text: text.Unix(saved), personal: p.whyPersonal(file), claimed: map[*tree.Node]bool{}}
	switch p.claimed[file], src.body = true, src.text; {
	case err != nil:
		p.item(file).malformed(1, "it cannot be read: "+disk.Cause(err))
	case text.WideEncoding(saved) != "":
		p.item(file).malformed(1, "it is saved as "+text.WideEncoding(saved)+"; save it as UTF-8")
	case text.NotUTF8(src.text) >= 0:
		p.item(file).malformed(src.line(text.NotUTF8(src.text)), "it is not UTF-8; "+text.SaveAsUTF8)
	case strings.Contains(src.text, "\x00"):
		p.item(file).malformed(src.line(strings.IndexByte(src.text, 0)), "it is not text: it holds a NUL byte")
	case strings.TrimSpace(src.text) == "":
		p.item(file).leave("it is empty")
	default:
		return src
	}
	return nil
}

// readShared is read for a file that is one item, which is left if the file is personal.
func (p *planner) readShared(file string) *source {
	if why := p.whyPersonal(file); why != "" {
		p.item(file).leave(why)
		return nil
	}
	return p.read(file)
}

// parsed gives a source its tree. It adds an item and returns nil if the syntax is wrong. Comments and trailing commas are fine.
func (p *planner) parsed(src *source, doc *tree.Doc) *source {
	for _, e := range doc.Errors {
		if doc.Broken() && e.Code != tree.Comment && e.Code != tree.TrailingComma && e.Code != tree.UnquotedColon {
			p.item(src.path).malformed(src.line(e.Span.Start), text.Mask(e.Message))
			return nil
		}
	}
	if src.root = doc.Root; doc.Root != nil && !doc.Root.Is(tree.Object|tree.Null) {
		p.item(src.path).malformed(src.line(doc.Root.Span.Start), "it holds "+doc.Root.Kind.String()+" where keys and values belong")
		return nil
	} else if doc.Root != nil && countValues(doc.Root) > mostValues {
		p.item(src.path).malformed(1, "it holds more than "+text.Number(mostValues)+" values")
		return nil
	}
	return src
}

func countValues(node *tree.Node) int {
	count := 1
	for _, inner := range node.Items {
		count += countValues(inner)
	}
	return count
}

func lost(keys []string) []string {
	if len(keys) == 0 {
		return nil
	}
	return []string{"Antigravity has nothing like " + text.QuoteList(keys, "or")}
}

// list returns the strings of a list, or the parts of one string between its commas. A comma in brackets divides nothing.
func list(node *tree.Node) (items []string) {
	whole := node.Str()
	for _, element := range node.Elements() {
		whole += "," + element.Str()
	}
	depth := 0
	for _, item := range strings.FieldsFunc(whole, func(r rune) bool {
		depth += strings.Count("({", string(r)) - strings.Count(")}", string(r))
		return r == ',' && depth <= 0
	}) {
		if item = strings.Trim(item, " \n\"'"); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// slug makes a name of small letters, digits and hyphens. It keeps the letters of other scripts.
func slug(s, fallback string) string {
	const longest = 56
	letters := []rune(regexp.MustCompile(`[^\pL\pN]+`).ReplaceAllString(strings.ToLower(s), "-"))
	return cmp.Or(strings.Trim(string(letters[:min(len(letters), longest)]), "-"), fallback)
}

// flatName names a file by its path below a folder, since Antigravity looks only one level deep.
func flatName(dir, file string) string {
	return slug(strings.TrimSuffix(strings.TrimPrefix(file, dir+"/"), path.Ext(file)), "unnamed")
}
