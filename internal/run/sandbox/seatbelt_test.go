//go:build unix

package sandbox

import (
	"strings"
	"testing"
)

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
