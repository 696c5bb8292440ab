package agtest

import (
	"errors"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// mayRecord keeps what a sandboxed command printed out of the files that are loaded or run outside the sandbox,
// and out of any file whose text would be lost.
func (j *job) mayRecord(change disk.Change) error {
	target := disk.RealPath(change.Path)
	name, _ := disk.Inside(disk.RealPath(j.workspace.root), target)
	results, err := j.workspace.files()
	if wouldLoad(name) || slices.ContainsFunc(results, func(r *session.Result) bool { return isInUse(r, target) }) {
		return errors.New("it is loaded or run by Antigravity or aglint, so it cannot be a golden file")
	}
	mode, _ := disk.Mode(target)
	if mode&0o111 != 0 && change.Old != nil && strings.HasPrefix(*change.Old, "#!") {
		return errors.New("it is a program, not a golden file")
	}
	switch {
	case isNamedGolden(name):
	case isToolFile(name):
		return errors.New(`it may be code or another tool's settings; a golden file of that name belongs in a folder named "golden"`)
	case change.Old != nil && !isEarlierOutput(name, *change.Old, change.New):
		return errors.New("it is unlike the output, so it may not be a golden file; if it is one, delete it and try again")
	}
	return err
}

// isEarlierOutput reports whether a file can be taken for an earlier form of the output: half of its words are still there.
// So can a few lines that are not Markdown, since the diff shows them whole.
func isEarlierOutput(name, old, output string) bool {
	const fewLines, fewBytes = 3, 200
	if !strings.EqualFold(path.Ext(name), ".md") && len(old) <= fewBytes && strings.Count(old, "\n") <= fewLines {
		return true
	}
	isGap := func(r rune) bool { return !unicode.IsLetter(r) } // numbers are what changes most
	left := map[string]int{}
	for word := range strings.FieldsFuncSeq(output, isGap) {
		left[word]++
	}
	var all, kept int
	for word := range strings.FieldsFuncSeq(old, isGap) {
		all++
		if left[word]--; left[word] >= 0 {
			kept++
		}
	}
	return 2*kept >= all && (all > 0 || len(left) == 0 || strings.TrimSpace(old) == "")
}

// isInUse reports whether target is a file that loads, a script that it runs, or the baseline.
func isInUse(r *session.Result, target string) bool {
	loads := r.File.Misplaced == nil && (r.File.Scope != model.NotInstalled || r.File.Kind == model.KindInstructions)
	return loads && r.File.Real == target || r.Config.Baseline != nil && disk.RealPath(r.Config.Baseline.Path) == target ||
		slices.ContainsFunc(r.File.References, func(ref *model.Reference) bool {
			return ref.Role == model.ScriptReference && ref.Path != "" && disk.RealPath(ref.Path) == target
		})
}

// wouldLoad reports whether a file of this slash-separated name would be loaded once it exists.
func wouldLoad(name string) bool {
	parts := strings.Split(name, "/")
	base := parts[len(parts)-1]
	if base == config.FileName || strings.HasSuffix(base, ".agtest.yaml") || name == "AGENTS.md" || name == "GEMINI.md" {
		return true
	}
	if !slices.ContainsFunc(parts, isRoot) || isNamedGolden(name) {
		return false
	}
	return slices.ContainsFunc(model.Kinds(), func(kind model.KindInfo) bool {
		return kind.Antigravity && kind.Kind != model.KindMisplaced && slices.ContainsFunc(kind.Patterns, func(pattern string) bool {
			matches, _ := path.Match(pattern, strings.Join(parts[max(len(parts)-1-strings.Count(pattern, "/"), 0):], "/"))
			return matches
		})
	})
}

func isRoot(name string) bool { return slices.Contains(antigravity.RootNames, name) }

// isToolFile recognises code, a build file, and the hidden files and folders in which tools keep what they run.
func isToolFile(name string) bool {
	const known = ".sh .bash .ps1 .bat .cmd .py .js .mjs .cjs .ts .rb .go .rs makefile dockerfile package.json pyproject.toml"
	name = strings.ToLower(name)
	return text.Among(path.Ext(name), known) || text.Among(path.Base(name), known) ||
		slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return strings.HasPrefix(part, ".") && !isRoot(part) })
}

// isNamedGolden reports whether a path says that it holds recorded output.
func isNamedGolden(name string) bool {
	return slices.ContainsFunc([]string{"golden", "expected", "snapshot", "testdata", "fixture"}, func(word string) bool {
		return strings.Contains(strings.ToLower(name), word)
	})
}
