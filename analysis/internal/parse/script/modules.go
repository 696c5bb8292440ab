package script

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

func (m *machine) evalImport(n *neutral.Node) value {
	name, file := n.Text, ""
	if len(n.Kids) > 0 {
		computed := m.eval(n.Kid(0))
		if name, _ = computed.known(); name == "" || isAbsolute(name) {
			file = m.locate(computed)
		}
	}
	if file = cmp.Or(file, m.locateModule(name)); file == "" {
		m.trace.Incomplete = m.trace.Incomplete || name == "" || name[0] == '.'
		return m.library(name, m.siteOf(n))
	}
	if m.modules[file] == nil {
		m.modules[file] = &cell{}
	}
	module := m.modules[file]
	if len(module.value) == 0 {
		src := m.load(file, m.source.languageName, m.siteOf(n))
		if src == nil {
			m.trace.Incomplete = true
			return unknown
		}
		outer := m.frame
		m.scope = &scope{isTop: true}
		m.set(module, value{{kind: kindModule, scope: m.scope}})
		m.runHere(outer, src)
	}
	return module.value.each(func(t *thing) value {
		if exports, _ := t.scope.lookUp(neutral.Exports); len(exports) > 0 {
			return exports
		}
		return value{t}
	})
}

// importAll declares each variable of a module in the present scope.
func (m *machine) importAll(modules value) {
	for _, module := range modules.where(func(t *thing) bool { return t.kind == kindModule }) {
		for _, name := range slices.Sorted(maps.Keys(module.scope.variables)) {
			m.set(m.scope.declare(name), module.scope.variables[name].value)
		}
	}
}

// locateModule returns the workspace's file for a module, or "".
func (m *machine) locateModule(name string) string {
	locate := m.language().Locate
	if locate == nil || name == "" {
		return ""
	}
	folderOf := func(s *source) string {
		if dir, ok := m.cwd.value.known(); ok && !s.isFile() {
			return filepath.FromSlash(dir)
		}
		return filepath.Dir(s.path)
	}
	return m.firstFile(locate(name, folderOf(m.source), folderOf(m.main)))
}
