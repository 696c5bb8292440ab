package script

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

const useWorkspacePaths = `take the workspace from the payload's "workspacePaths"`

func checkFolders(t *traced) {
	if t.Dir == "" || t.Climbs { // a script that looks above its folder knows where it is
		return
	}
	var lost []*model.PathUse
	for _, use := range t.Paths {
		if use.Site.Path == t.pass.Path && !t.isInCommand(use.Site) && t.isMeantForRoot(use) {
			lost = append(lost, use)
		}
	}
	if len(lost) > 0 {
		t.reportPaths(lost)
	}
	if t.Reads("workspacePaths") || t.Reads("cwd") || t.MayRead("workspacePaths") {
		return
	}
	for _, program := range t.Programs {
		if program.InDir && t.needsRoot(program.Words) && !t.isInCommand(program.Site) {
			t.report(program.Site, "program", lint.Finding{
				Message: text.Quote(program.Words[0]) + " runs in " + t.folder() + ", so it does not look at the workspace",
				Help:    useWorkspacePaths + ", and make it the working directory",
			})
		}
	}
	for _, use := range t.Paths {
		if use.Access == model.Compared && use.Path == "." {
			t.report(use.Site, "program", lint.Finding{
				Message: "the script takes its working directory for the workspace, but runs in " + t.folder(), Help: useWorkspacePaths,
			})
		}
	}
}

// needsRoot reports whether a command works on the project in which it starts, and cannot find it from the hook's folder.
func (t *traced) needsRoot(words []string) bool {
	if len(words) == 0 {
		return false
	}
	program, rest := words[0], words[1:]
	hasOperand := slices.ContainsFunc(rest, func(w string) bool { return !strings.HasPrefix(w, "-") })
	switch {
	case program == "git": // like these, it looks in the folders above
		return t.Shared && len(rest) > 0 && text.Among(rest[0], "status diff log add commit rev-parse branch ls-files stash show")
	case text.Among(program, "npm pnpm yarn cargo"):
		return t.Shared && len(rest) > 0 && text.Among(rest[0], "test check lint")
	case program == "make":
		return !slices.Contains(rest, "-f") && !t.exists(t.Dir, "Makefile")
	case program == "pytest" && !hasOperand:
		return true
	}
	return text.Among(program, "go gofmt ruff black mypy flake8 eslint prettier pytest dart") && (slices.Contains(rest, ".") || slices.Contains(rest, "./..."))
}

// folder names where the hook runs.
func (t *traced) folder() string {
	switch {
	case !t.Shared:
		return text.Quote(shared.ShownPath(t.pass, t.Dir))
	case t.pass.Plugin != "":
		return "the plugin's folder"
	}
	return "its own folder"
}

// rootFiles are found at the root of a project, and never beside a hooks.json.
const rootFiles = ".git package.json pyproject.toml go.mod Cargo.toml pubspec.yaml tsconfig.json Makefile AGENTS.md GEMINI.md"

// isMeantForRoot reports whether a relative path makes sense from the workspace root, and none from the hook's folder.
func (t *traced) isMeantForRoot(use *model.PathUse) bool {
	top, _, isNested := strings.Cut(use.Path, "/")
	switch {
	case t.hasSecondTry(use):
		return false
	case top == filepath.Base(t.Dir) && isNested && !t.Shared: // a copy inside itself, if there is one, is this mistake's own work
		return true
	case top == "." || top == ".." || strings.Contains(top, model.UnknownText) || t.exists(t.Dir, use.Path):
		return false
	case slices.Contains(antigravity.RootNames, top):
		return isNested && !t.exists(t.Dir, top)
	case t.Shared:
		return use.Access != model.Passed && text.Among(top, rootFiles) && !t.Reads("workspacePaths") && !t.Reads("cwd")
	}
	return t.fitsRoot(use)
}

// fitsRoot decides on a path of a workspace's hook, by what lies in the workspace.
func (t *traced) fitsRoot(use *model.PathUse) bool {
	top, _, isNested := strings.Cut(use.Path, "/")
	switch root := filepath.Dir(t.Dir); {
	case t.exists(root, use.Path):
		return use.Access != model.Written || isNested
	case use.Access == model.Passed || t.exists(t.Dir, top):
		return false
	case isNested && t.exists(root, top):
		return true
	}
	// Nothing is there from either folder. What the script writes itself, it will find again.
	return (isNested || text.Among(top, rootFiles)) && !slices.ContainsFunc(t.Paths, func(o *model.PathUse) bool {
		return o.Access == model.Written && strings.HasPrefix(use.Path+"/", o.Path+"/")
	})
}

func (t *traced) exists(dir, path string) bool {
	return t.pass.FS.Stat(filepath.Join(dir, filepath.FromSlash(path))).Exists()
}

// hasSecondTry reports whether the script also looks for a file somewhere else.
func (t *traced) hasSecondTry(use *model.PathUse) bool {
	return use.Rooted || slices.ContainsFunc(t.Paths, func(o *model.PathUse) bool {
		return o.Path != use.Path && (strings.HasSuffix(use.Path, "/"+o.Path) || o.Path == "../"+use.Path)
	})
}

func (t *traced) reportPaths(lost []*model.PathUse) {
	const mostNamed = 5
	first := lost[0]
	shown := func(use *model.PathUse) string { return strings.ReplaceAll(use.Path, model.UnknownText, "…") }
	f := lint.Finding{
		Message: text.Quote(shown(first)) + " is looked up in " + t.folder() + ", where the hook runs, not in the workspace root",
		Help:    useWorkspacePaths + " and make it the working directory, or start the path from the script's own folder",
		Probed:  t.asCrash(),
	}
	var others []string
	for _, use := range lost {
		if use.Path != first.Path && len(others) < mostNamed && !slices.Contains(others, shown(use)) {
			others = append(others, shown(use))
		}
	}
	if len(others) > 0 {
		f.Help += "; the same goes for " + text.QuoteList(others, "and")
	} else if root := filepath.Dir(t.Dir); !t.Shared && root == t.pass.Workspace && len(lost) == 1 {
		right, _ := filepath.Rel(t.Dir, filepath.Join(root, filepath.FromSlash(first.Path))) // both are absolute
		f.Fixes = t.changeTo(first.Site, first.Path, filepath.ToSlash(right), false)
	}
	t.report(first.Site, "path", f)
}
