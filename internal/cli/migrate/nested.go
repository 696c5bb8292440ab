package migrate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// moveNested looks below a folder for instructions, which Antigravity does not load there, and for set-ups of their own.
func (p *planner) moveNested(dir string) {
	for _, name := range p.files.List(p.abs(dir)) {
		switch sub := path.Join(dir, name); {
		case name == p.from.Folder && dir != ".":
			p.item(sub).leave("it is the set-up of a subfolder; run aglint migrate " + text.ShellWord(dir))
		case name == p.from.Nested && dir != "." && !p.claimed[sub]:
			p.moveNestedFile(sub)
		case p.isProjectFolder(sub):
			p.moveNested(sub)
		}
	}
}

func (p *planner) isProjectFolder(dir string) bool {
	name := path.Base(dir)
	isOthers := name[0] == '.' || slices.Contains([]string{"node_modules", "vendor", "venv", p.root}, name)
	return !isOthers && p.stat(dir).IsDir() && p.real(dir) == dir && !p.stat(dir+"/.git").Exists() && !p.files.Ignored(p.abs(dir))
}

func (p *planner) moveNestedFile(file string) {
	src := p.readShared(file)
	if src == nil {
		return
	}
	item, dir := p.item(file), path.Dir(file)
	if strings.ContainsAny(dir, ",{}*?") {
		item.leave("a rule's globs cannot name its folder")
		return
	}
	// Two tools' files of one folder are often one text.
	key := dir + "\x00" + strings.TrimSpace(src.text)
	if through := cmp.Or(p.nested[key], p.nested[p.real(file)]); through != "" {
		item.move(through)
		item.note("that rule includes this text already")
		return
	}
	included, losses := p.importsOf(src, 0, []string{file})
	included = slices.DeleteFunc(included, func(f string) bool { return f != file && p.inlined[p.real(f)] != "" })
	target := p.rulePath(flatName(".", file))
	if p.point(item, target, globHeader([]string{dir + "/**"}), included, append(losses, "it becomes a rule for "+dir+"/**, since Antigravity does not read it there")) {
		p.nested[key] = target
		for _, f := range included {
			if path.Dir(f) == dir {
				p.nested[p.real(f)] = target
			}
		}
	}
}
