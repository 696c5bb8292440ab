//go:build unix

package sandbox

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
)

func TestPortableMktempKeepsToTMPDIR(t *testing.T) {
	testenv.Program(t, "/usr/bin/mktemp")
	tmp, other := t.TempDir(), t.TempDir()
	for args, want := range map[string]string{"": tmp, "-d": tmp, "-dt hook": tmp, "-d " + other + "/a.XXXXXX": other} {
		cmd := exec.Command("/bin/sh", append([]string{"-c", portableMktemp, "mktemp"}, strings.Fields(args)...)...)
		cmd.Env = []string{"TMPDIR=" + tmp}
		out, err := cmd.CombinedOutput()
		if made := strings.TrimSpace(string(out)); err != nil || !strings.HasPrefix(made, want+"/") || isDir(made) != strings.HasPrefix(args, "-d") {
			t.Errorf("mktemp %s gave %q, %v", args, out, err)
		}
	}
}

func TestMacShowsTheWholeSelectedXcode(t *testing.T) {
	if paths := macPaths("/Applications/Xcode_16.app/Contents/Developer"); !slices.Contains(paths, "/Applications/Xcode_16.app") {
		t.Errorf("got %q", paths)
	}
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func TestSeatbeltProfile(t *testing.T) {
	profile := seatbeltProfile(&setup{
		Base: "/t/1", Program: "/opt/aglint", Readable: []string{"/usr", `/Users/a/x") (allow default) \`},
		Paths: Paths{Workspace: "/t/1/view/workspace/é", Home: "/t/1/view/home", Tmp: "/t/1/view/tmp", Artifacts: "/t/1/view/artifacts"},
	})
	const want = `(allow file-read* file-map-executable
  (subpath "/usr")
  (subpath "/Users/a/x\") (allow default) \\")
  (subpath "/t/1/tools")
  (subpath "/opt/aglint"))
(allow file-read* file-map-executable file-write*
  (subpath "/t/1/view/workspace/é")
  (subpath "/t/1/view/home")
  (subpath "/t/1/view/tmp")
  (subpath "/t/1/view/artifacts")
  (subpath "/t/1/view/mocks"))
`
	fixed, ok := strings.CutSuffix(profile, want)
	if !ok || !strings.HasPrefix(fixed, "(version 1)\n(deny default)\n") {
		t.Errorf("got:\n%s", profile)
	}
	for _, operation := range []string{"network", "file-write*", "appleevent", "lsopen", "(allow mach-lookup)", "SecurityServer"} {
		if strings.Contains(fixed, operation) {
			t.Errorf("the fixed rules mention %s", operation)
		}
	}
}
