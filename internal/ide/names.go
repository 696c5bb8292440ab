package ide

import (
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint/scaffold"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Name is a place where a hook, a skill or a sidecar is given its name, or is called by it.
type Name struct {
	File     *model.File
	Kind     model.Kind // that of the files which declare such a name
	Text     string
	Declares bool

	node   *tree.Node // nil where the name is only that of a folder
	start  int        // of Text, in the node's
	plugin string     // the folder of a sidecar's plugin, where that is known
}

// Span is zero where the name is not written in the file.
func (n Name) Span() text.Span {
	if n.node == nil {
		return text.Span{}
	}
	return n.node.Sub(n.start, n.start+len(n.Text))
}

// Folder returns the folder that has the same name as the skill or sidecar that n declares, or "".
func (n Name) Folder() string {
	if !n.Declares || n.Kind == model.KindHooks || filepath.Base(n.File.Dir()) != n.Text || n.File.Dir() == n.File.Workspace {
		return ""
	}
	return n.File.Dir()
}

// CheckNew says why n cannot be given another name, or is nil.
func (n Name) CheckNew(to string, files iter.Seq[*model.File]) error {
	if n.Kind != model.KindHooks {
		if err := scaffold.CheckName(to); err != nil {
			return err
		}
	} else if strings.TrimSpace(to) == "" || antigravity.EventNamed(to) != nil || to == "hooks" || to == "enabled" {
		return fmt.Errorf("%s cannot be the name of a hook", text.Quote(to))
	}
	n.Text = to
	for _, other := range PlacesOf(n, files) {
		if other.Declares {
			return fmt.Errorf("%s has that name already", disk.Display(other.File.Workspace, other.File.Path))
		}
	}
	return nil
}

func namesIn(f *model.File) (names []Name) {
	add := func(kind model.Kind, declares bool, nodes ...*tree.Node) {
		for _, node := range nodes {
			if node.Str() != "" {
				names = append(names, Name{File: f, Kind: kind, Text: node.Text, Declares: declares, node: node})
			}
		}
	}
	switch root := f.Tree(); {
	case f.Hooks() != nil:
		for _, hook := range f.Hooks().Named {
			add(model.KindHooks, true, hook.Node.Key)
		}
	case f.Kind == model.KindSkill:
		if add(f.Kind, true, root.Get("name")); len(names) == 0 {
			return []Name{{File: f, Kind: f.Kind, Text: f.Name, Declares: true}}
		}
	case f.Sidecar() != nil:
		plugin, _, _ := strings.Cut(strings.TrimSuffix(f.Sidecar().ID, f.Sidecar().Name), "/")
		return []Name{{File: f, Kind: f.Kind, Text: f.Sidecar().Name, Declares: true, plugin: plugin}}
	case f.Kind == model.KindAgent:
		add(model.KindSkill, false, slices.DeleteFunc(slices.Clone(root.Get("skills").Elements()), func(n *tree.Node) bool { return strings.Contains(n.Str(), "/") })...)
	case f.Kind == model.KindCases:
		for _, c := range root.Get("cases").Elements() {
			for _, step := range append([]*tree.Node{c}, c.Get("steps").Elements()...) {
				add(model.KindHooks, false, step.Get("hook"))
				add(model.KindSidecar, false, step.Get("sidecar"))
			}
			add(model.KindSkill, false, slices.Concat(c.Get("expect").Get("skills").Elements(), c.Get("expect").Get("never-skills").Elements())...)
		}
	case f.Kind == model.KindConfig:
		return hooksInIgnores(f)
	}
	for i, n := range names {
		if plugin, name, ok := strings.Cut(n.Text, "/"); ok && n.Kind == model.KindSidecar {
			names[i].plugin, names[i].Text, names[i].start = plugin, name, len(plugin)+1
		}
	}
	return names
}

// hooksInIgnores returns the hooks that the pointers of a settings file start with.
func hooksInIgnores(f *model.File) (names []Name) {
	for _, entry := range f.Tree().Get("ignore").Elements() {
		if parts := strings.Split(entry.Get("at").Str(), "/"); len(parts) > 1 && parts[0] == "" && strings.HasSuffix(entry.Get("path").Str(), "hooks.json") {
			names = append(names, Name{File: f, Kind: model.KindHooks, Text: parts[1], node: entry.Get("at"), start: 1})
		}
	}
	return names
}

// NameAt returns the name that is written at offset.
func NameAt(f *model.File, offset int) (Name, bool) {
	for _, n := range namesIn(f) {
		if n.node != nil && n.Span().Touches(offset) {
			return n, true
		}
	}
	return Name{}, false
}

// PlacesOf returns every place among files that declares or uses the same name.
func PlacesOf(name Name, files iter.Seq[*model.File]) (places []Name) {
	for f := range files {
		for _, n := range namesIn(f) {
			if n.Kind == name.Kind && n.Text == name.Text && (n.plugin == "" || name.plugin == "" || n.plugin == name.plugin) {
				places = append(places, n)
			}
		}
	}
	return places
}

// ItemSpan returns where a file names the loader's item with this index, or the zero span.
func ItemSpan(f *model.File, index int) text.Span {
	switch {
	case f.Hooks() != nil && index < len(f.Hooks().Named):
		return f.Hooks().Named[index].Node.Key.Inner()
	case f.Servers() != nil && index < len(f.Servers().List):
		return f.Servers().List[index].Node.Head()
	case f.Kind.Is(model.KindSkill|model.KindAgent|model.KindPlugin) && f.Tree().Get("name").Str() != "":
		return f.Tree().Get("name").Inner()
	}
	return text.Span{}
}

// Renames holds one edit for each place that gets a new name, by the path of its file.
type Renames map[string]map[text.Span]text.Edit

// Add gives places a new name.
func (r Renames) Add(places []Name, to string) {
	for _, n := range places {
		if n.node == nil {
			continue
		} else if r[n.File.Path] == nil {
			r[n.File.Path] = map[text.Span]text.Edit{}
		}
		r[n.File.Path][n.Span()] = n.node.Set(n.node.Text[:n.start] + to + n.node.Text[n.start+len(n.Text):])
	}
}

// AddMoved renames a skill or a sidecar after its folder, if that had its name and one of the moves changes it.
func (r Renames) AddMoved(f *model.File, moves []Move, files iter.Seq[*model.File]) {
	to := filepath.Base(moved(f.Dir(), moves))
	if !f.Kind.Is(model.KindSkill|model.KindSidecar) || to == filepath.Base(f.Dir()) {
		return
	}
	for _, name := range namesIn(f) {
		if name.Folder() == "" {
			continue
		}
		places := PlacesOf(name, files)
		if slices.ContainsFunc(places, func(n Name) bool { return n.Declares && n.File.Path != f.Path }) {
			places = []Name{name} // the uses may mean the other
		}
		r.Add(places, to)
	}
}

// In returns the edits of one file.
func (r Renames) In(f *model.File) []text.Edit { return slices.Collect(maps.Values(r[f.Path])) }
