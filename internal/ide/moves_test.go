package ide

import (
	"path/filepath"
	"testing"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

func TestFollowMovesKeepsHowAPathIsWritten(t *testing.T) {
	root := t.TempDir()
	abs := func(name string) string { return filepath.Join(root, filepath.FromSlash(name)) }
	for _, c := range []struct{ written, leadsTo, from, to, want string }{
		{"bin/a.sh", "p/bin/a.sh", "p/bin/a.sh", "p/a.sh", "./a.sh"},
		{"bin/", "p/bin", "p/bin", "p/x/tools", "x/tools/"},
		{"~/bin/a.sh", "home/bin/a.sh", "home/bin", "home/tools", "~/tools/a.sh"},
		{"${PLUGIN_ROOT}/a.sh", "p/a.sh", "p/a.sh", "p/bin/a.sh", "${PLUGIN_ROOT}/bin/a.sh"},
		{"${PLUGIN_ROOT}/a.sh", "p/a.sh", "p", "q", "${PLUGIN_ROOT}/a.sh"},
		{filepath.ToSlash(abs("p/a.sh")), "p/a.sh", "p", "q", filepath.ToSlash(abs("q/a.sh"))},
		{"a.sh", "p/a.sh", "p/hooks.json", "p/sub/hooks.json", "../a.sh"},
		{"a.sh", "p/a.sh", "p/a", "p/b", "a.sh"},
	} {
		whole := text.Span{End: len(c.written)}
		f := &model.File{FileInfo: model.FileInfo{Path: abs("p/hooks.json")}, References: []*model.Reference{{
			Entry: model.Entry{Presence: model.Present}, Role: model.ScriptReference, Span: whole, Written: c.written,
			Base: abs("p"), Path: abs(c.leadsTo), Rewrite: func(path string) text.Edit { return text.Edit{Span: whole, New: path} },
		}}}
		if got := text.Apply(c.written, FollowMoves(f, []Move{{abs(c.from), abs(c.to)}}, nil)); got != c.want {
			t.Errorf("moving %s to %s turns %s into %s, want %s", c.from, c.to, c.written, got, c.want)
		}
	}
}
