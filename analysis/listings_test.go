package analysis

import (
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/aglint/aglint/internal/base/disk"
)

func TestListingsTellOnlyWhatEveryFileSystemWould(t *testing.T) {
	top, _ := filepath.Abs("skill")
	var all listings
	all.keep(top, newListing([]disk.Entry{{Name: "SKILL.md"}, {Name: "cafe\u0301.md"}, {Name: "locked"}, {Name: "references"}, {Name: "scripts"}}, nil))
	all.keep(filepath.Join(top, "references"), newListing([]disk.Entry{{Name: "long name.md"}}, nil))
	all.keep(filepath.Join(top, "locked"), newListing(nil, fs.ErrPermission))
	for path, want := range map[string]string{
		"references":             "folder",
		"assets":                 "missing",
		"assets/logo.png":        "missing",
		"references/other.md":    "missing",
		"SKILL.md":               "ask", // it may be a broken link, or lack a permission
		"skill.md":               "ask",
		"SKILL.md.":              "ask",
		"caf\u00e9.md":           "ask",
		"references/LONGNA~1.MD": "ask",
		"scripts/run.sh":         "ask",
		"locked":                 "ask",
		"locked/notes.md":        "ask",
		"../other":               "ask",
	} {
		got := "ask"
		if entry, known := all.tell(filepath.Join(top, path)); known && entry.IsDir() {
			got = "folder"
		} else if known && !entry.Exists() {
			got = "missing"
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
