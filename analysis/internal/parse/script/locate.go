package script

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/tree"
)

// firstFile returns the first of some paths at which there is a file that may be read, or "".
func (m *machine) firstFile(paths []string) string {
	for _, file := range paths {
		m.spend(20)
		if entry := m.files.Stat(file); entry.Exists() && entry.Mode.IsRegular() && m.mayRead(file) {
			return file
		}
	}
	return ""
}

// mayRead keeps out what was installed from elsewhere and, beyond the workspace, whatever is not plainly a script.
func (r *reading) mayRead(file string) bool {
	for part := range strings.SplitSeq(filepath.ToSlash(file), "/") {
		if part == "node_modules" || part == "site-packages" || part == ".venv" {
			return false
		}
	}
	return languageOfName(file) != "" || slices.ContainsFunc(r.homes(), func(dir string) bool { return disk.Contains(dir, file) })
}

// homes returns the folders from which an author may have meant a path.
func (r *reading) homes() []string {
	return slices.DeleteFunc([]string{r.file.Dir(), r.file.Plugin, r.file.Workspace, r.file.Repo}, func(dir string) bool { return dir == "" })
}

// locate returns the file that a path names, or was meant to name, or "".
func (m *machine) locate(name value) string {
	name = name.where(func(t *thing) bool { return t.kind == kindText })
	var exact, meant []string
	dir, _ := m.cwd.value.known()
	for _, t := range name {
		written := strings.ReplaceAll(t.text, `\`, "/")
		if rest, ok := strings.CutPrefix(written, "~/"); ok && m.env.Home != "" {
			written = filepath.ToSlash(m.env.Home) + "/" + rest
		}
		if file := filepath.FromSlash(written); filepath.IsAbs(file) {
			exact = append(exact, filepath.Clean(file))
		} else if dir != "" && !isAbsolute(written) {
			exact = append(exact, filepath.Join(filepath.FromSlash(dir), file))
		}
		// Within a script, a path that leads nowhere may well name something optional.
		if m.nesting <= 1 || !t.isKnown() || t.unset != nil || dir == "" && !isAbsolute(written) {
			meant = append(meant, m.guesses(written)...)
		}
	}
	for _, file := range exact {
		if folder, ok := strings.CutSuffix(file, ".py"); ok { // python3 -m runs a package too
			meant = append(meant, filepath.Join(folder, "__main__.py"))
		}
	}
	return m.firstFile(slices.Concat(exact, meant))
}

// guesses returns where a script may be, if its path was written for another folder or another machine:
// each ending of the path, the longest first, from each of the homes.
func (m *machine) guesses(written string) (paths []string) {
	const mostParts = 6
	if i := strings.LastIndex(written, hole); i >= 0 {
		if written = written[i+len(hole):]; !strings.HasPrefix(written, "/") {
			return nil
		}
	}
	parts := strings.Split(strings.Trim(written, "/"), "/")
	for i := max(len(parts)-mostParts, 0); i < len(parts); i++ {
		if i > 0 && i == len(parts)-1 && (m.nesting > 1 || languageOfName(written) == "") {
			break // a bare name says too little
		}
		for _, home := range m.homes() {
			paths = append(paths, filepath.Join(home, filepath.Join(parts[i:]...)))
		}
	}
	if name := parts[len(parts)-1]; m.nesting <= 1 && languageOfName(name) != "" {
		paths = append(paths, filepath.Join(m.file.Dir(), "hooks", name), filepath.Join(m.file.Dir(), "scripts", name))
	}
	return paths
}

var loadedName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:['"][\w./-]+['"]\s*[,/]\s*)*['"][\w./-]+\.(?:[cm]?[jt]s|py)['"]`)
})

// loadedBy returns the script that a line of code searches for and then loads, or "".
func (m *machine) loadedBy(code string) string {
	if !strings.Contains(code, "import(") && !strings.Contains(code, "runpy") && !strings.Contains(code, "exec(") {
		return ""
	}
	parts := strings.FieldsFunc(loadedName().FindString(code), func(r rune) bool { return strings.ContainsRune(`'",/ `, r) })
	return m.firstFile(m.guesses(path.Join(parts...)))
}

// runPackageScript follows npm run and its like into the nearest package.json.
func (m *machine) runPackageScript(name value, args *contents) value {
	key, _ := name.known()
	for _, home := range m.homes() {
		content, err := m.files.Read(filepath.Join(home, "package.json"))
		if err != nil {
			continue
		}
		// Only a command that is the handler's own is its script. Within a script, it is a build or a test.
		if command := tree.ParseJSON(content).Root.Get("scripts").Get(key).Str(); command != "" && m.nesting == 1 {
			if src := m.embed(&thing{kind: kindText, text: command + ` "$@"`}, neutral.Shell, m.caller); src != nil {
				m.set(m.cwd, value{plain(filepath.ToSlash(home))})
				return m.runProcess(src, args)
			}
		}
		break
	}
	return m.unfollowed()
}
