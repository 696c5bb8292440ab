package cli

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/watch"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// watchedFiles keeps a watcher on everything that a session's results depend on.
type watchedFiles struct {
	*watch.Watcher
	session session.Session
	trees   []string
	aliases map[string][]string // by real path, the names under which the session knows it
}

func (a *app) watchFiles(s session.Session, args []string, global bool) (*watchedFiles, error) {
	w := &watchedFiles{session: s}
	if len(args) == 0 {
		w.trees = []string{a.dir}
	}
	for _, arg := range args {
		w.trees = append(w.trees, a.abs(arg))
	}
	if global {
		w.trees = append(w.trees, filepath.Join(a.home, filepath.FromSlash(antigravity.GlobalRoot)))
	}
	var err error
	if w.Watcher, err = watch.New(w.skips); err != nil {
		return nil, err
	}
	if err := w.addTrees(); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *watchedFiles) addTrees() (err error) {
	for _, path := range w.trees {
		if isFolder(path) {
			err = errors.Join(err, w.AddTree(path))
		} else {
			err = errors.Join(err, w.AddFolder(filepath.Dir(path)))
		}
	}
	return err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// skips leaves out the large folders that a walk leaves out. What is needed from one is added by follow.
func (w *watchedFiles) skips(dir string) bool {
	names := strings.Split(dir, string(filepath.Separator))
	switch name := filepath.Base(dir); {
	case name == ".git", name == "node_modules", name == "__pycache__":
		return true
	case slices.ContainsFunc(names, func(n string) bool { return slices.Contains(antigravity.RootNames, n) }):
		return false // Antigravity loads it, ignored or not
	default:
		return name == "vendor" || name == "testdata" || w.session.FS().Ignored(dir)
	}
}

// follow watches the checked files, what they name, and these paths, wherever they are and wherever they link to.
func (w *watchedFiles) follow(paths []string) error {
	files := slices.Clone(w.session.Config())
	for _, r := range w.session.Results() {
		files = append(files, r.File)
	}
	for _, f := range files {
		paths = append(paths, f.Path)
		for _, reference := range f.References {
			if reference.Path != "" {
				paths = append(paths, reference.Path)
			}
		}
	}
	for _, path := range paths {
		paths = append(paths, filepath.Dir(path))
	}
	slices.Sort(paths)
	w.aliases = map[string][]string{}
	for _, path := range slices.Compact(paths) {
		target, err := filepath.EvalSymlinks(path)
		if err != nil {
			continue // if it appears, its folder tells
		}
		if target != path {
			w.aliases[target] = append(w.aliases[target], path)
		}
		if !isFolder(target) {
			target = filepath.Dir(target)
		}
		if err := w.AddFolder(target); err != nil {
			return err
		}
	}
	return nil
}

// changed returns a batch's paths under every name by which the session knows them.
func (w *watchedFiles) changed(batch watch.Batch) []string {
	paths := slices.Clone(batch.Paths)
	if batch.Lost {
		paths = append(paths, w.trees...)
	}
	for _, path := range batch.Paths {
		paths = append(paths, w.aliases[path]...)
		for _, dir := range w.aliases[filepath.Dir(path)] {
			paths = append(paths, filepath.Join(dir, filepath.Base(path)))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (w *watchedFiles) isChecked(path string) bool {
	return w.session.Result(path) != nil || slices.ContainsFunc(w.session.Config(), func(f *model.File) bool { return f.Path == path })
}
