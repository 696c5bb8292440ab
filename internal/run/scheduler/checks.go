package scheduler

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/agtest"
	"github.com/aglint/aglint/internal/run/contract"
)

// A check is the probes of one handler, or one hook case.
type check struct {
	in   *session.Result
	span text.Span // identifies it in its file: the handler's command, or the case's name
	node text.Span // all of it
	name string
	needs

	handler contract.Handler // zero for a case
	sources *contract.Sources
}

func (c *check) isCase() bool { return c.sources == nil }

// needs are the paths on which a check's result depends.
type needs struct {
	files   []string
	folders []string // whose files count, as a script may read any of them
}

func (n needs) plus(other needs) needs {
	return needs{slices.Concat(n.files, other.files), slices.Concat(n.folders, other.folders)}
}

// A change is a path that was created, changed or removed.
type change struct {
	path string
	// ofItsOwn is set for a file that is known to have another job, such as another handler's script.
	// It does not touch a check merely by lying beside its script.
	ofItsOwn bool
}

func (n needs) touchedBy(changes []change) bool {
	return slices.ContainsFunc(changes, func(c change) bool {
		return slices.ContainsFunc(n.files, func(file string) bool { return disk.Contains(c.path, file) }) ||
			!c.ofItsOwn && slices.Contains(n.folders, filepath.Dir(c.path))
	})
}

// changesOf classifies paths, given every file that some check names.
func (v *Scheduler) changesOf(paths, named []string) []change {
	changes := make([]change, len(paths))
	for i, path := range paths {
		changes[i] = change{path, slices.Contains(named, path) || isTemporaryFile(filepath.Base(path)) || v.session.Result(path) != nil}
	}
	return changes
}

// isTemporaryFile reports whether a name is that of a file which editors, interpreters or hooks themselves leave behind.
func isTemporaryFile(name string) bool {
	return name == "__pycache__" || name == "4913" || name == ".DS_Store" || name == ".git" || strings.HasSuffix(name, "~") ||
		strings.HasPrefix(name, ".#") || strings.HasPrefix(name, "#") || text.Among(filepath.Ext(name), ".swp .swx .swo .tmp .pyc .log .jsonl")
}

// checks lists all that can be run: the handlers first, then the cases.
func (v *Scheduler) checks() []*check {
	results := v.session.Results()
	var handlers, hookCases []*check
	for _, r := range results {
		for _, h := range contract.HandlersOf(r) {
			c := &check{in: r, span: h.Command.Span, node: h.Node.Span, handler: h}
			c.name = fmt.Sprintf("%s %s (%s)", h.Hook.Name, h.Event.Name, text.Shorten(r.File.MaskedLike(h.Command.Text), 40))
			c.sources = contract.SourcesOf(h, v.session.FS())
			c.files, c.folders = c.sources.Paths()
			c.needs = c.plus(ownNeeds(r))
			handlers = append(handlers, c)
		}
	}
	for _, r := range results {
		hookCases = append(hookCases, casesOf(r, results, handlers)...)
	}
	all := slices.Concat(handlers, hookCases)
	for _, c := range all { // a change is reported where a link leads
		c.needs = needs{disk.AllNames(c.files...), disk.AllNames(c.folders...)}
	}
	return all
}

func ownNeeds(r *session.Result) needs {
	if r.Config.Path == "" {
		return needs{files: []string{r.File.Path}}
	}
	return needs{files: []string{r.File.Path, r.Config.Path}}
}

func casesOf(r *session.Result, results []*session.Result, handlers []*check) (checks []*check) {
	spans := agtest.HookCases(r.File)
	if len(spans) == 0 {
		return nil
	}
	shared, hookFiles := ownNeeds(r), contract.HookFiles(results, &r.File.FileInfo)
	for _, file := range hookFiles {
		shared.files = append(shared.files, file.File.Path)
	}
	for _, one := range r.File.Cases() {
		if one.Kind != model.HookCase {
			continue
		}
		c := &check{in: r, span: spans[len(checks)], node: one.Node.Span, name: "case " + text.Quote(one.Name), needs: shared}
		for _, step := range one.Steps {
			if step.Settings != nil {
				c.needs = c.plus(needs{files: []string{step.Settings.File.Path}})
			}
		}
		for _, h := range handlers {
			if slices.Contains(hookFiles, h.in) && fires(one, h.handler) {
				c.needs = c.plus(h.needs)
			}
		}
		checks = append(checks, c)
	}
	return checks
}

func fires(c *model.Case, h contract.Handler) bool {
	return slices.ContainsFunc(c.Steps, func(step *model.Step) bool {
		return step.Event == h.Event && (step.Tool == "" || h.Matches(step.Tool)) && (step.Hook == nil || step.Hook.Str() == h.Hook.Name)
	})
}

// touched returns the checks that depend on these paths now, or did when they last ran.
func (v *Scheduler) touched(checks []*check, paths []string) []*check {
	var named []string
	for _, c := range checks {
		if !c.isCase() {
			named = append(named, c.files...)
		}
	}
	changes := v.changesOf(paths, named)
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(checks), func(c *check) bool {
		last := v.find(c.in.File, c.span)
		return !c.touchedBy(changes) && (last == nil || !last.touchedBy(changes))
	})
}

// Touched returns the roots of the workspaces that have a check which these paths touch. It runs nothing.
func (v *Scheduler) Touched(paths ...string) []string {
	var roots []string
	for _, c := range v.touched(v.checks(), paths) {
		roots = append(roots, c.in.File.Workspace)
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// Watched returns the files that checks depend on, and the folders that their scripts lie in.
func (v *Scheduler) Watched() []string {
	var paths []string
	for _, c := range v.checks() {
		paths = append(append(paths, c.files...), c.folders...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
