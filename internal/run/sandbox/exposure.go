package sandbox

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
)

// An exposure is what commands may read of the real file system. Every level enforces the same one.
type exposure struct {
	workspace string
	homes     []string // $HOME first; also the account's own, which may differ
	homeParts []string // what the view holds of a home folder that is, or is in, the workspace
	readable  []string // real paths outside the view, none below another
	links     []link   // outside those, and leading to them
	path      []string // the usable entries of PATH
	variables []string // NAME=value, for toolchains that would look in the home folder
	pyenv     string   // the root of a pyenv with plain shims, or ""
	seen      map[string]bool
}

func newExposure(opts Options) (*exposure, error) {
	e := &exposure{workspace: resolved(opts.Workspace), homes: homeFolders(), seen: map[string]bool{}}
	if info, err := os.Stat(e.workspace); opts.Workspace == "" || err != nil || !info.IsDir() {
		return nil, fmt.Errorf("the workspace %q is not a folder", opts.Workspace)
	}
	e.findHomeParts(opts.ReadOnly)
	if given, err := filepath.Abs(opts.Workspace); err == nil {
		_, e.links, _ = followLinks(given)
	}
	for _, path := range systemPaths() {
		e.showResolved(path, false)
	}
	for _, entry := range filepath.SplitList(os.Getenv("PATH")) {
		e.addPathEntry(entry)
	}
	for _, path := range opts.ReadOnly {
		e.show(path)
	}
	for _, program := range opts.Programs {
		e.showProgram(program)
	}
	e.showVirtualEnvironments()
	e.showUserModules()
	e.showRepository()
	e.tidy()
	return e, nil
}

// homeFolders does without os/user, which needs cgo or costs start-up time.
func homeFolders() []string {
	var homes []string
	if home, err := os.UserHomeDir(); err == nil {
		homes = append(homes, resolved(home))
	}
	accounts, _ := os.ReadFile("/etc/passwd") // not every system has it
	for line := range strings.Lines(string(accounts)) {
		if fields := strings.Split(line, ":"); len(fields) == 7 && fields[2] == strconv.Itoa(os.Getuid()) && filepath.IsAbs(fields[5]) {
			homes = append(homes, resolved(fields[5]))
		}
	}
	// A container's user may have "/" for a home, which holds nothing personal.
	return slices.DeleteFunc(slices.Compact(homes), func(home string) bool { return home == filepath.Dir(home) })
}

// isHome also knows homes by their place, since PATH may name another account's, as it does under sudo.
func (e *exposure) isHome(dir string) bool {
	parent := filepath.Dir(dir)
	return slices.Contains(e.homes, dir) || dir == "/root" || parent == "/home" || parent == "/Users"
}

// isBroad reports whether dir holds the user's things in general, and so is never shown whole.
func (e *exposure) isBroad(dir string) bool {
	if e.isHome(dir) || holdsAny(dir, e.homes) || dir == filepath.Dir(dir) {
		return true
	}
	general := []string{".local", ".config", ".cache", ".gemini", "Library", "Desktop", "Documents", "Downloads"}
	if e.isHome(filepath.Dir(dir)) && slices.Contains(general, filepath.Base(dir)) {
		return true
	}
	shared := []string{"/home", "/Users", "/tmp", "/var", "/var/tmp", "/private/tmp", "/run", "/etc", "/mnt", "/media", "/proc", "/dev"}
	return slices.Contains(shared, dir) || dir == filepath.Clean(os.TempDir()) || strings.HasSuffix(dir, "/.local/share")
}

func isCredential(name string) bool {
	switch name {
	case ".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".password-store", "keyrings", "Keychains",
		".netrc", "_netrc", ".npmrc", "npmrc", ".yarnrc", ".pypirc", ".pgpass", ".git-credentials", ".vault-token",
		".env", ".envrc", ".condarc", "auth.json", "oauth_creds.json", "mcp_config.json",
		"credentials", "credentials.toml", "credentials.json", ".credentials.json", "id_rsa", "id_ecdsa", "id_ed25519":
		return true
	}
	return strings.HasPrefix(name, ".env.") || strings.HasSuffix(name, ".pem") || strings.HasSuffix(name, ".key")
}

func (e *exposure) findHomeParts(readOnly []string) {
	for _, home := range e.homes {
		if !disk.Contains(e.workspace, home) {
			continue
		}
		for _, name := range []string{".agents", ".agent", "_agents", "_agent"} {
			e.homeParts = append(e.homeParts, filepath.Join(home, name))
		}
		for _, path := range readOnly {
			if path = resolved(path); disk.Contains(home, path) && !e.isBroad(path) {
				e.homeParts = append(e.homeParts, path)
			}
		}
	}
}

func (e *exposure) showsWholeWorkspace() bool { return !holdsAny(e.workspace, e.homes) }

// inView reports whether the view of the workspace holds this real path.
func (e *exposure) inView(path string) bool {
	if !disk.Contains(e.workspace, path) {
		return false
	}
	for _, home := range e.homes {
		if disk.Contains(e.workspace, home) && disk.Contains(home, path) {
			return withinAny(e.homeParts, path) && !hasCredential(path)
		}
	}
	return true
}

func (e *exposure) leadsIntoView(dir string) bool { return holdsAny(dir, e.homeParts) }

func (e *exposure) shows(path string) bool { return e.inView(path) || withinAny(e.readable, path) }

func hasCredential(path string) bool {
	return slices.ContainsFunc(strings.Split(path, separator), isCredential)
}

// viewPath maps a real path to a view whose workspace is at the given place.
func (e *exposure) viewPath(path, workspace string) string {
	// The path is tried as it is first, because the view may hold a part of it as a link.
	for _, candidate := range []string{filepath.Clean(path), resolved(path)} {
		if rel, ok := relativeTo(e.workspace, candidate); ok && (rel == "." || e.inView(candidate)) {
			return filepath.Join(workspace, rel)
		}
	}
	return path
}

// workspaceParts returns the real workspace, less any home folder in it. A copy's links lead there.
func (e *exposure) workspaceParts() []string {
	if e.showsWholeWorkspace() {
		return []string{e.workspace}
	}
	return nil
}

// show makes a file or folder of the user's readable, less the credentials that lie directly in it.
func (e *exposure) show(path string) {
	if abs, err := filepath.Abs(path); err == nil {
		e.showResolved(abs, true)
	}
}

func (e *exposure) showResolved(path string, personal bool) {
	target, links, ok := followLinks(path)
	if !ok || personal && (e.isBroad(target) || hasCredential(target) && !withinAny(e.readable, target)) {
		return
	}
	e.links = append(e.links, links...)
	if !e.shows(target) {
		e.carve(target, personal)
	}
}

// carve shows a tree without the homes and credentials in it. Landlock has no rule that denies, so such a folder is
// shown as its other entries, one by one.
func (e *exposure) carve(path string, personal bool) {
	if slices.Contains(e.homes, path) {
		return
	}
	var entries []fs.DirEntry
	holdsHome := holdsAny(path, e.homes)
	if personal || holdsHome {
		entries, _ = os.ReadDir(path) // a file has none
	}
	if !holdsHome && !slices.ContainsFunc(entries, func(d fs.DirEntry) bool { return isCredential(d.Name()) }) {
		e.readable = append(e.readable, path)
		return
	}
	for _, d := range entries {
		child := filepath.Join(path, d.Name())
		switch {
		case isCredential(d.Name()):
		case d.Type() == fs.ModeSymlink:
			if target, err := os.Readlink(child); err == nil {
				e.links = append(e.links, link{child, target})
			}
		case d.IsDir() || d.Type().IsRegular():
			e.carve(child, false)
		}
	}
}

// showRepository shows the git folder when it is not in the workspace: that of a repository around it, or the one
// that a linked worktree or a submodule names.
func (e *exposure) showRepository() {
	for dir := e.workspace; !e.isBroad(dir); dir = filepath.Dir(dir) {
		dotGit := filepath.Join(dir, ".git")
		info, err := os.Lstat(dotGit)
		if err != nil {
			continue
		}
		if info.IsDir() || info.Mode().IsRegular() {
			e.show(dotGit)
		}
		gitDir := pathInFile(dotGit, "gitdir:")
		// The workspace wrote that name, so the folder must confirm that it belongs here.
		owner, _, isModule := strings.Cut(gitDir, separator+filepath.Join(".git", "modules")+separator)
		switch {
		case gitDir == "":
		case pathInFile(filepath.Join(gitDir, "gitdir"), "") == dotGit && filepath.Base(filepath.Dir(gitDir)) == "worktrees":
			e.show(filepath.Dir(filepath.Dir(gitDir)))
		case isModule && disk.Contains(owner, dir) && !e.isBroad(owner):
			e.show(gitDir)
		}
		return
	}
}

// pathInFile reads a small file that holds a path, absolute or relative to the file, after a prefix.
func pathInFile(file, prefix string) string {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > 4096 {
		return ""
	}
	data, err := os.ReadFile(file)
	path, ok := strings.CutPrefix(string(data), prefix)
	if err != nil || !ok {
		return ""
	}
	return resolved(disk.Abs(filepath.Dir(file), strings.TrimSpace(path)))
}

// tidy drops what something else already covers.
func (e *exposure) tidy() {
	slices.Sort(e.readable)
	var outermost []string
	for _, path := range e.readable {
		if !withinAny(outermost, path) {
			outermost = append(outermost, path)
		}
	}
	e.readable = outermost
	slices.SortFunc(e.links, func(a, b link) int { return strings.Compare(a.Path, b.Path) })
	e.links = slices.DeleteFunc(slices.Compact(e.links), func(l link) bool { return e.shows(l.Path) })
}

// homeLinks puts what is shown of the real home at the same place in the scratch one, so that ~/.local/bin/tool and
// ~/project/script work.
func (e *exposure) homeLinks(workspace string) []link {
	if len(e.homes) == 0 {
		return nil
	}
	var links []link
	add := func(path, target string) {
		if rel, ok := relativeTo(e.homes[0], path); ok && rel != "." {
			links = append(links, link{rel, target})
		}
	}
	for _, path := range append([]string{e.workspace}, e.homeParts...) {
		if exists(path) {
			add(path, e.viewPath(path, workspace))
		}
	}
	for _, path := range e.readable {
		add(path, path)
	}
	for _, l := range e.links {
		add(l.Path, l.Path)
	}
	return links
}
