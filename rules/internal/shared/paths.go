package shared

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

// MostGuessed bounds the missing paths of one file for which folders are listed in search of a near name.
const MostGuessed = 25

// SuggestPath offers a suggestion, which may be empty, in place of every mention of a path.
func SuggestPath(f *lint.Finding, suggestion string, mentions ...*model.Reference) {
	if suggestion == "" {
		return
	}
	f.Help = "did you mean " + text.Quote(suggestion) + "?"
	fix := lint.Fix{Title: "Change to " + text.Quote(suggestion), Safe: strings.EqualFold(suggestion, mentions[0].Written)}
	for _, ref := range mentions {
		if ref.Rewrite != nil && ref.Written == mentions[0].Written {
			fix.Edits = append(fix.Edits, ref.Rewrite(suggestion))
		}
	}
	if len(fix.Edits) > 0 {
		f.Fixes = []lint.Fix{fix}
	}
}

// PathFromFile writes a path from the folder of the file being checked.
func PathFromFile(p *lint.Pass, path string) string { return disk.Relative(p.Dir(), path) }

// deepestCorrected bounds the names of one path, each of which may cost a listing.
const deepestCorrected = 16

// SuggestBelow returns a path that exists and differs from written by a typo in some of its names, or "".
func SuggestBelow(files model.FS, dir, written string) string {
	names := strings.Split(written, "/")
	if len(names) > deepestCorrected || filepath.IsAbs(written) || names[0] == "~" {
		return ""
	}
	for i, name := range names {
		if !files.Stat(filepath.Join(dir, name)).Exists() {
			if names[i] = similarName(name, files.List(dir)); names[i] == "" || names[i] == name {
				return ""
			}
		}
		dir = filepath.Join(dir, names[i])
	}
	if suggestion := strings.Join(names, "/"); suggestion != written {
		return suggestion
	}
	return ""
}

// similarName takes sorted names. Of a large folder it compares only those that sort near, or a broken link in each of
// its skills would cost the square of their number.
func similarName(name string, present []string) string {
	const mostCompared, reach = 256, 32
	if len(present) > mostCompared {
		at, _ := slices.BinarySearch(present, strings.ToLower(name))
		present = present[max(at-reach, 0):min(at+reach, len(present))]
	}
	if nearest, _ := text.Nearest(name, present); nearest != "" {
		return nearest
	}
	stemOf := func(s string) string { return strings.TrimSuffix(s, path.Ext(s)) }
	if i := slices.IndexFunc(present, func(other string) bool { return stemOf(other) != "" && stemOf(other) == stemOf(name) }); i >= 0 {
		return present[i]
	}
	return ""
}

// NearestPath is SuggestBelow for an absolute path.
func NearestPath(files model.FS, missing string) string {
	dir := filepath.Dir(missing)
	for range deepestCorrected {
		if files.Stat(dir).Exists() {
			break
		}
		dir = filepath.Dir(dir)
	}
	rest, err := filepath.Rel(dir, missing)
	if err != nil {
		return ""
	}
	if suggestion := SuggestBelow(files, dir, filepath.ToSlash(rest)); suggestion != "" {
		return filepath.Join(dir, filepath.FromSlash(suggestion))
	}
	return ""
}

// CorrectedPath is NearestPath where only the same type of file will do.
func CorrectedPath(files model.FS, missing string) string {
	if suggestion := NearestPath(files, missing); filepath.Ext(suggestion) == filepath.Ext(missing) {
		return suggestion
	}
	return ""
}

// ShownPath names a path in a message: from the home folder for the user's own files, else from the workspace root.
func ShownPath(p *lint.Pass, path string) string {
	if rel, ok := disk.Inside(p.Home, path); ok && (p.Scope == model.Global || !disk.Contains(p.Workspace, path)) {
		return text.Printable("~/" + rel)
	}
	return text.Printable(disk.Display(p.Workspace, path))
}
