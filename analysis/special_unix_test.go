//go:build unix

package analysis

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint/session"
)

func TestAPipeOrAFolderIsNamedAndNeverRead(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{
		".agents/skills/a/SKILL.md/x": "", "other/.agents/hooks.json": `{"a": {"Stop": [{"command": "sh pipe.sh"}]}}`,
	})
	for _, name := range []string{".agents/hooks.json", ".gitignore", "plugin.json", "other/.agents/pipe.sh"} {
		if err := syscall.Mkfifo(filepath.Join(dir, name), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got := snapshot(load(t, session.Options{}, dir))
	for name, want := range map[string]string{".agents/hooks.json": "named pipe", ".agents/skills/a/SKILL.md": "is a folder", "other/.agents/hooks.json": "[]"} {
		if said := got[filepath.Join(dir, name)]; !strings.Contains(said, want) {
			t.Errorf("%s: got %q, want %q in it", name, said, want)
		}
	}
}
