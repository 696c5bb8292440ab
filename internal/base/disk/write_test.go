package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
)

func replace(dir, name, old, content string) error {
	return Apply(dir, Change{Path: filepath.Join(dir, name), Old: &old, New: content})
}

func holdsOnly(t *testing.T, dir, name, want string) {
	t.Helper()
	if entries, _ := os.ReadDir(dir); len(entries) != 1 || testenv.Read(t, dir, name) != want {
		t.Errorf("got %v with %.20q, want only %s with %q", entries, testenv.Read(t, dir, name), name, want)
	}
}

func TestChangesAreMadeAllOrNone(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"a": "old"})
	a := filepath.Join(dir, "a")
	valid := []Change{{Path: filepath.Join(dir, "x", "y", "b"), New: "b"}, {Path: a, Old: new("old"), New: "new"}}
	for want, last := range map[error]Change{fs.ErrExist: {Path: a}, ErrChanged: {Path: a, Old: new("other")}} {
		if err := Apply(dir, valid[0], valid[1], last); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		holdsOnly(t, dir, "a", "old")
	}
	if err := Apply(dir, valid...); err != nil || testenv.Read(t, a) != "new" || testenv.Read(t, valid[0].Path) != "b" {
		t.Errorf("the valid changes were not made: %v", err)
	}
}

func TestNothingIsWrittenInGitsFolder(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"bare/HEAD": "", "bare/objects/a": "", "bare/refs/a": ""})
	for _, name := range []string{".git/config", "sub/.git", ".GIT/hooks/pre-commit", "bare/config"} {
		if err := Apply(dir, Change{Path: filepath.Join(dir, name)}); err == nil || !strings.Contains(Cause(err), ".git") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAFileWithTwoNamesIsLeftAlone(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"a": "old"})
	if err := os.Link(filepath.Join(dir, "a"), filepath.Join(t.TempDir(), "b")); err != nil {
		t.Fatal(err)
	}
	if err := replace(dir, "a", "old", "new"); err == nil || !strings.Contains(err.Error(), "hard link") {
		t.Errorf("got %v", err)
	}
	holdsOnly(t, dir, "a", "old")
}
