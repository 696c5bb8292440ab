package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/model/frontmatter"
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

// secret says why a file that holds a secret is not copied, or returns "".
func (s *source) secret() string {
	for _, span := range text.Secrets(s.text) {
		isType := strings.HasSuffix(s.text[:span.Start], ": ") && regexp.MustCompile(`^[A-Za-z]+([;,)]|$)`).MatchString(span.In(s.text)) // password: string
		if !isType || len(text.Tokens(span.In(s.text))) > 0 {
			return fmt.Sprintf("line %d seems to hold a secret, which must not be copied; take it out and run this again", s.line(span.Start))
		}
	}
	return ""
}

// refuseToken is the last check of anything that is about to be written, whichever key it came from.
func refuseToken(content string) error {
	if len(text.Tokens(content)) > 0 {
		return errors.New("it seems to hold a secret, which must not be copied; take that out and run this again")
	}
	return nil
}

func (i *Item) malformed(line int, cause string) {
	i.leave(fmt.Sprintf("%s:%d: %s", i.Path, line, cause))
	i.Line, i.Malformed = line, true
}

// whyPersonal says why a file is one person's, or returns "".
func (p *planner) whyPersonal(file string) string {
	resolved := p.real(file)
	switch {
	case resolved == "":
		return "it is a link to something outside the workspace, and so is personal"
	case slices.Contains(p.from.Personal, file) || strings.Contains(path.Base(file)+path.Base(resolved), ".local."):
		return "it is personal, and must not go into a committed file; your own belong in ~/.gemini"
	case (p.files.Ignored(p.abs(file)) || p.files.Ignored(p.abs(resolved))) && !p.files.Ignored(p.abs(p.root+"/"+hooksFile)):
		return "git ignores it, so it is personal; to move it, have git ignore " + p.root + " too"
	}
	return ""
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
	}
	return src
}

// readMarkdown is readShared for a file that may have frontmatter.
func (p *planner) readMarkdown(file string) *source {
	src := p.readShared(file)
	if src == nil {
		return nil
	}
	block, body := frontmatter.Split(src.text)
	if block.State == model.UnclosedFrontmatter {
		p.item(file).malformed(1, "its frontmatter has no closing ---")
		return nil
	} else if block.State != model.HasFrontmatter {
		return src
	}
	src.body = body.In(src.text)
	header := src.text[:block.YAML.End]
	doc := tree.ParseYAML(header, block.YAML)
	if doc.Broken() {
		header = quoteLooseValues(header, path.Ext(file) == ".mdc")
		doc = tree.ParseYAML(header, text.Span{Start: block.YAML.Start, End: len(header)})
		src.text = header + src.text[block.YAML.End:]
	}
	return p.parsed(src, doc)
}

// quoteLooseValues quotes what is no YAML and yet is the usual way to write these keys, as in "globs: *.ts".
// Cursor's editor writes a rule's description without quotes too, whatever it holds.
func quoteLooseValues(header string, isCursorRule bool) string {
	loose := `argument-hint: *\S.*|(globs|paths): *[*{].*`
	if isCursorRule {
		loose += `|description: *[^\s"'|>\[].*|globs: *["'].*`
	}
	return regexp.MustCompile(`(?m)^(`+loose+`)$`).ReplaceAllStringFunc(header, func(line string) string {
		key, value, _ := strings.Cut(line, ":")
		return key + ": " + tree.QuoteJSON(strings.TrimSpace(value))
	})
}

// readTOML is readShared for a TOML file.
func (p *planner) readTOML(file string) (*source, map[string]any) {
	src := p.readShared(file)
	if src == nil {
		return nil, nil
	}
	var values map[string]any
	if err := toml.Unmarshal([]byte(src.text), &values); err != nil {
		line := 1
		if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = fault.Position()
		}
		p.item(file).malformed(line, text.Mask(strings.TrimPrefix(err.Error(), "toml: ")))
		return nil, nil
	}
	return src, values
}

// lostKeys names the keys of a frontmatter that nothing has claimed.
func (s *source) lostKeys() []string {
	var keys []string
	for _, member := range s.root.Members() {
		if !s.claimed[member] {
			keys = append(keys, member.Name())
		}
	}
	return lost(keys)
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
