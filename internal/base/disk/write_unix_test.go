//go:build unix

package disk

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
)

func holdsOnly(t *testing.T, dir, name, want string) {
	t.Helper()
	if entries, _ := os.ReadDir(dir); len(entries) != 1 || testenv.Read(t, dir, name) != want {
		t.Errorf("got %v with %.20q, want only %s with %q", entries, testenv.Read(t, dir, name), name, want)
	}
}

func TestReplaceKeepsTheModeAndTheLink(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"real/a.sh": "#!old"})
	link := filepath.Join(dir, "link.sh")
	if err := errors.Join(os.Symlink("real/a.sh", link), os.Chmod(link, 0o775), Replace(dir, link, "#!old", "new")); err != nil {
		t.Fatal(err)
	}
	holdsOnly(t, filepath.Join(dir, "real"), "a.sh", "new")
	if info, _ := os.Stat(link); info.Mode() != 0o775 {
		t.Errorf("the mode is now %v", info.Mode())
	}
}

func TestAFileThatChangedMeanwhileIsLeftAlone(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"a": "theirs"})
	if err := Replace(dir, filepath.Join(dir, "a"), "old", "ours"); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v, want ErrChanged", err)
	}
	holdsOnly(t, dir, "a", "theirs")
}

// A limit on file size fails a write part-way, as a full disk or an interruption does.
func TestAWriteThatFailsPartWayLosesNothing(t *testing.T) {
	const limit = 1 << 20 // well above the log that go test keeps
	dir := testenv.Dir(t, map[string]string{"a": "old"})
	var before syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: before.Max}); err != nil {
		t.Fatal(err)
	}
	err := Replace(dir, filepath.Join(dir, "a"), "old", strings.Repeat("x", 2*limit))
	if restored := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before); restored != nil || !errors.Is(err, syscall.EFBIG) {
		t.Errorf("got %v and %v, want the write to fail", err, restored)
	}
	holdsOnly(t, dir, "a", "old")
}

func TestANewFileCannotBeMadeThroughALinkedFolder(t *testing.T) {
	dir, outside := testenv.Dir(t, nil), testenv.Dir(t, map[string]string{"a": ""})
	if err := os.Symlink(outside, filepath.Join(dir, "out")); err != nil {
		t.Fatal(err)
	}
	if Write(dir, filepath.Join(dir, "out", "new"), "x") == nil {
		t.Error("the write was allowed")
	}
	holdsOnly(t, outside, "a", "")
}
