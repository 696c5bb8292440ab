package script

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// Paths are slash-separated within a script's values.

func isAbsolute(p string) bool {
	return path.IsAbs(p) || strings.HasPrefix(p, "~") || len(p) > 2 && p[1] == ':' && (p[2] == '/' || p[2] == '\\')
}

func (m *machine) evalScriptPath(*neutral.Node) value {
	if !m.source.isFile() {
		return unknown
	}
	return value{plain(filepath.ToSlash(m.source.path))}
}

func (m *machine) evalIsMain(*neutral.Node) value {
	return boolean(m.source == m.main, m.source != m.main)
}

func (m *machine) evalCwd(*neutral.Node) value {
	return m.cwd.value.each(func(t *thing) value {
		if t.isKnown() && t.text == m.dir {
			return value{{kind: kindText, text: t.text, origin: origin{in: fromCwd}}}
		}
		return value{t}
	})
}

// isInDir reports whether the working directory is still the one in which the command started.
func (m *machine) isInDir() bool {
	dir, _ := m.cwd.value.known()
	return dir == m.dir
}

func (m *machine) evalChdir(n *neutral.Node) value {
	to := m.eval(n.Kid(0))
	m.notePath(to, model.Passed, m.siteOf(n))
	m.set(m.cwd, to.each(func(t *thing) value {
		if t.unset != nil || !t.isKnown() {
			return unknown
		}
		return m.absolute(t).each(func(t *thing) value { return value{plain(t.text)} })
	}))
	return yes
}

func (m *machine) absolute(t *thing) value {
	switch {
	case t.kind != kindText:
		return value{t}
	case isAbsolute(t.text) || strings.HasPrefix(t.text, hole):
		return value{cleaned(t)}
	}
	return m.joinPath([]value{m.evalCwd(nil), {t}})
}

// cleaned resolves the dots in a path that is wholly known.
func cleaned(t *thing) *thing {
	if t.kind != kindText || !t.isKnown() || t.text == "" || path.Clean(t.text) == t.text {
		return t
	}
	clean := *t
	if clean.text, clean.pieces = path.Clean(t.text), nil; strings.Contains(t.text, "..") {
		clean.origin = origin{}
	}
	return &clean
}

func (m *machine) evalJoinPath(n *neutral.Node) value {
	args := m.evalArguments(n.Kids)
	if args.open {
		return unknown
	}
	return m.joinPath(args.items)
}

func (m *machine) joinPath(parts []value) value {
	if len(parts) == 0 {
		return value{plain(".")}
	}
	joined := parts[0]
	for _, part := range parts[1:] {
		s, _ := part.known()
		if m.trace.Climbs = m.trace.Climbs || strings.HasPrefix(s, "..") && slices.ContainsFunc(joined, isFromCwd); isAbsolute(s) {
			joined = part
		} else {
			joined = m.concat(joined, value{plain("/")}, part)
		}
	}
	return joined.each(func(t *thing) value { return value{cleaned(t)} })
}

func isFromCwd(t *thing) bool { return t.origin.in == fromCwd }

func (m *machine) dirname(t *thing) value {
	m.trace.Climbs = m.trace.Climbs || isFromCwd(t) && t.text == m.dir
	switch {
	case t.unset != nil:
		return value{t}
	case t.kind == kindText && t.isKnown():
		return value{plain(path.Dir(path.Clean(t.text)))}
	}
	return m.lose([]value{{t}})
}

func (m *machine) basename(t *thing) value {
	if t.kind == kindText && t.isKnown() && t.text != "" {
		return value{plain(path.Base(t.text))}
	}
	return m.alter(t, nil)
}

func (m *machine) evalOpen(n *neutral.Node) value {
	name, at := m.eval(n.Kid(0)), m.siteOf(n)
	access := map[string]model.Access{neutral.Reading: model.Read, neutral.Writing: model.Written, neutral.Testing: model.Tested}[n.Text]
	stream := func(name string) value { return value{{kind: kindStream, text: name, at: at}} }
	written, _ := name.known()
	if device := map[string]string{"0": stdin, "/dev/stdin": stdin, "1": stdout, "/dev/stdout": stdout, "2": stderr, "/dev/stderr": stderr, "/dev/null": nowhere}[written]; device != "" {
		return stream(device)
	} else if name.has(kindStream) {
		return name
	}
	m.notePath(name, cmp.Or(access, model.Passed), at)
	m.trace.WritesFile = m.trace.WritesFile || access == model.Written
	switch {
	case access == model.Tested:
		return either
	case slices.ContainsFunc(name, func(t *thing) bool { return text.Fold(t.origin.path) == "transcriptpath" && t.kind == kindField }):
		return stream(transcript)
	}
	if len(name) == 1 && name[0].kind == kindText && access == model.Read && slices.Contains([]string{".md", ".txt"}, path.Ext(name[0].text)) {
		return value{{kind: kindStream, text: someFile, at: at, origin: origin{in: fromProse, path: path.Base(name[0].text)}}}
	}
	file := stream(someFile)
	if len(name) == 1 && name[0].kind == kindText && !name[0].isKnown() {
		file[0].name = name[0]
	}
	return file
}

// evalRun notes a program that is not followed.
func (m *machine) evalRun(n *neutral.Node) value {
	command, folder, at := m.eval(n.Kid(0)), m.eval(n.Kid(1)), m.siteOf(n)
	words := m.itemsOf(command).items
	if len(command) == 1 && command[0].kind == kindText {
		words = nil
		for _, word := range strings.Fields(command[0].text) {
			words = append(words, value{{kind: kindText, text: word, at: command[0].at, unset: command[0].unset}})
		}
	}
	m.notePath(folder.without(kindNull), model.Passed, at)
	dir, _ := folder.known()
	m.noteProgram(words, at, m.isInDir() && (len(folder.without(kindNull)) == 0 || dir == m.dir || dir == "."), n.Text == neutral.Inherit)
	if n.Text == neutral.Inherit {
		m.write(unknown, at)
	}
	if m.inShell() && slices.ContainsFunc(m.stdin.value, (*thing).isWhole) {
		m.trace.ReadsInput, m.trace.Incomplete = true, true
	}
	m.lose(words)
	return unknown
}
