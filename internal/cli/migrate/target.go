package migrate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/foreign"
)

const (
	hooksFile  = "hooks.json"
	agentsFile = "AGENTS.md"
)

// writable says why nothing may be written at a path, or returns nil. A link can lead into the old set-up, which never changes.
func (p *planner) writable(file string) error {
	existing := file
	for ; existing != "." && !p.stat(existing).Exists(); existing = path.Dir(existing) {
		if disk.IsLink(p.abs(existing)) {
			return fmt.Errorf("%s is a link that leads nowhere", existing)
		}
	}
	resolved := p.real(existing)
	isSource := func(product *foreign.Product) bool {
		return strings.HasPrefix(resolved+"/", product.Folder+"/") || slices.Contains(product.Settings, resolved)
	}
	switch {
	case resolved == "":
		return fmt.Errorf("%s leads out of the workspace", existing)
	case slices.ContainsFunc(foreign.Products, isSource):
		return fmt.Errorf("%s leads to %s, and the old set-up is never changed", existing, resolved)
	case existing != file && !p.stat(existing).IsDir():
		return fmt.Errorf("%s is not a folder", existing)
	}
	return nil
}

// create plans a new file. It reports false, with no error, if the file has this text already.
func (p *planner) create(file, content string) (isNew bool, err error) {
	present, taken := p.created[file]
	if !taken && p.stat(file).Exists() {
		present, _ = p.files.Read(p.abs(file)) // one that cannot be read is taken all the same
		taken = true
	}
	if taken && text.Unix(present) == content {
		return false, nil
	} else if taken {
		return false, fmt.Errorf("the name %s is taken, and nothing is overwritten", file)
	} else if strings.Contains(content, "\x00") { // from an escape in the source
		return false, errors.New("its text holds a NUL byte, and Antigravity would not load that")
	} else if err := cmp.Or(p.writable(file), refuseToken(content)); err != nil {
		return false, err
	}
	p.created[file], p.Changes = content, append(p.Changes, disk.Change{Path: p.abs(file), New: content})
	return true, nil
}

// place moves an item into a new file, or leaves it if the name is taken.
func (p *planner) place(item *Item, file, content string, losses ...string) bool {
	isNew, err := p.create(file, content)
	if err != nil {
		item.leave(err.Error())
		return false
	}
	if item.move(file, losses...); !isNew {
		item.note(alreadyThere)
	}
	return true
}

// jsonFile is a file of Antigravity's that items are added to, with its other bytes kept.
type jsonFile struct {
	*tree.Doc
	path, bom string
	saved     *string // nil if it is new
	changed   bool
}

// open returns a file of the customization folder. The member under key, if it is there, must be of a kind.
func (p *planner) open(name, key string, kind tree.Kind) (*jsonFile, error) {
	file := &jsonFile{path: p.root + "/" + name}
	if i := slices.IndexFunc(p.edited, func(f *jsonFile) bool { return f.path == file.path }); i >= 0 {
		return p.edited[i], nil
	}
	err, content := p.writable(file.path), ""
	if err == nil && p.stat(file.path).Exists() {
		content, err = p.files.Read(p.abs(file.path))
		file.saved = new(content)
	}
	if file.bom, content = text.CutBOM(content); strings.TrimSpace(content) == "" {
		content = "{}\n"
	}
	file.Doc = tree.ParseJSON(content)
	result, holder := p.session.Result(p.abs(file.path)), file.Root.Get(key)
	isDiscarded := result != nil && result.File.Hooks() != nil && result.File.Hooks().Discarded && content == result.File.Text
	if err != nil {
		return nil, err
	} else if file.Broken() || !file.Root.Is(tree.Object) || holder != nil && !holder.Is(kind) || isDiscarded {
		return nil, errors.New(file.path + " has a mistake, so nothing in it would load; run aglint to see it")
	}
	p.edited = append(p.edited, file)
	return file, nil
}

func (f *jsonFile) apply(edit text.Edit) {
	f.Doc, f.changed = tree.ParseJSON(text.Apply(f.Source, []text.Edit{edit})), true
}

// add puts a member into the object under a key, or with no key at the top.
func (f *jsonFile) add(key, member string) {
	holder := f.Root
	if key != "" {
		if f.Root.Get(key) == nil {
			f.add("", tree.QuoteJSON(key)+": {}")
		}
		holder = f.Root.Get(key)
	}
	f.apply(f.AppendLines(holder, member))
}

// member writes a key and its value for add.
func member(key string, value any) string { return tree.QuoteJSON(key) + ": " + indentedJSON(value) }

// indentedJSON keeps a list of one string on its line.
func indentedJSON(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // strings, numbers and their collections cannot fail
	return regexp.MustCompile(`\[\n *(".*")\n *\]`).ReplaceAllString(strings.TrimSpace(out.String()), "[$1]")
}

// markdown writes a file with frontmatter, from lines of YAML.
func markdown(header []string, body string) string {
	return "---\n" + strings.Join(header, "\n") + "\n---\n\n" + strings.Trim(body, "\n") + "\n"
}

func field(key, value string) string { return key + ": " + tree.ScalarYAML(value) }

// relative returns the path by which one file names another.
func relative(from, to string) string {
	rel, _ := filepath.Rel(filepath.FromSlash(path.Dir(from)), filepath.FromSlash(to)) // both start at the workspace root
	return filepath.ToSlash(rel)
}
