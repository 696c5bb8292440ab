//go:build linux || darwin

package disk

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/aglint/aglint/internal/base/testenv"
)

func TestReplaceKeepsTheModeAndTheLink(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"real/a.sh": "#!old"})
	link := filepath.Join(dir, "link.sh")
	if err := errors.Join(os.Symlink("real/a.sh", link), os.Chmod(link, 0o775), replace(dir, "link.sh", "#!old", "new")); err != nil {
		t.Fatal(err)
	}
	holdsOnly(t, filepath.Join(dir, "real"), "a.sh", "new")
	if info, _ := os.Stat(link); info.Mode() != 0o775 {
		t.Errorf("the mode is now %v", info.Mode())
	}
}

func TestAFileThatChangedMeanwhileIsLeftAlone(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"a": "theirs"})
	if err := replace(dir, "a", "old", "ours"); !errors.Is(err, ErrChanged) {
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
	err := replace(dir, "a", "old", strings.Repeat("x", 2*limit))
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
	if Apply(dir, Change{Path: filepath.Join(dir, "out", "new")}) == nil {
		t.Error("the write was allowed")
	}
	holdsOnly(t, outside, "a", "")
}

func TestALinkCannotLeadIntoGit(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{".git/config": "old"})
	if err := os.Symlink(".git", filepath.Join(dir, "golden")); err != nil {
		t.Fatal(err)
	}
	if replace(dir, "golden/config", "old", "new") == nil || Apply(dir, Change{Path: filepath.Join(dir, "golden", "hooks", "pre-commit")}) == nil {
		t.Error("a write was allowed")
	}
	holdsOnly(t, filepath.Join(dir, ".git"), "config", "old")
}

func TestExtendedAttributesAreKept(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"a": "old"})
	if err := unix.Setxattr(filepath.Join(dir, "a"), "user.note", []byte("kept"), 0); err != nil {
		testenv.Skip(t, "needs a temporary folder with extended attributes: %v", err)
	}
	value, err := make([]byte, 4), replace(dir, "a", "old", "new")
	if _, lost := unix.Getxattr(filepath.Join(dir, "a"), "user.note", value); err != nil || string(value) != "kept" {
		t.Errorf("got %q, %v, %v", value, err, lost)
	}
}

func TestAnotherUsersFileStaysTheirs(t *testing.T) {
	if os.Getuid() != 0 {
		rerunAsRoot(t)
		return
	}
	const owner, stranger = 12345, 12346
	dir := testenv.Dir(t, map[string]string{"a": "old"})
	path := filepath.Join(dir, "a")
	if err := errors.Join(os.Chown(path, owner, owner), replace(dir, "a", "old", "new"), os.Chmod(dir, 0o777), os.Chmod(filepath.Dir(dir), 0o755)); err != nil {
		t.Fatal(err)
	}
	for mode, cause := range map[os.FileMode]string{0o644: "read-only", 0o666: "another user"} {
		err := errors.Join(os.Chmod(path, mode), syscall.Seteuid(stranger), replace(dir, "a", "new", "mine"), syscall.Seteuid(0))
		if info, _ := os.Stat(path); err == nil || !strings.Contains(err.Error(), cause) || info.Sys().(*syscall.Stat_t).Uid != owner {
			t.Errorf("with mode %v, got %v", mode, err)
		}
	}
	holdsOnly(t, dir, "a", "new")
}

// rerunAsRoot runs the test through sudo, in CI alone: a developer's tests should not take that right unasked.
func rerunAsRoot(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("only root can make another user's file")
	}
	out, err := exec.Command(testenv.Program(t, "sudo"), "-n", os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()) {
		t.Fatalf("as root: %v\n%s", err, out)
	}
}

func TestASignalWaitsForTheWriteAndThenEndsTheProcess(t *testing.T) {
	if dir := os.Getenv("INTERRUPTED_IN"); dir != "" {
		_ = inside(dir, func(w *writer) error {
			commit, _ := w.stage(Change{Path: filepath.Join(dir, "a"), Old: new("old"), New: "new"})
			seen := make(chan os.Signal, 1)
			signal.Notify(seen, syscall.SIGTERM)
			_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
			<-seen
			signal.Stop(seen)
			return commit()
		})
		time.Sleep(5 * time.Second)
		return
	}
	dir := testenv.Dir(t, map[string]string{"a": "old"})
	child := exec.Command(os.Args[0], "-test.run="+t.Name())
	child.Env = append(os.Environ(), "INTERRUPTED_IN="+dir)
	if err := child.Run(); err == nil || child.ProcessState.Exited() {
		t.Errorf("the signal was lost: %v", err)
	}
	holdsOnly(t, dir, "a", "new")
}
