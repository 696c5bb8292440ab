package transcript

import (
	"fmt"
	"strings"
	"testing"
)

func TestWritesWithin(t *testing.T) {
	write := func(path string) string { return use("write_file", "Path", path) }
	cwd := func(dir string) string { return use("run_command", "Cwd", dir) }
	for name, test := range map[string]struct {
		root, folders string
		calls         []string
		want          string
	}{
		"inside":            {"/w", "src ./docs/", []string{write("/w/src/a"), write("docs/b"), write("/w//x/../src/c")}, ""},
		"dots":              {"/w", "src", []string{write("/w/src/../a"), write("src/../../src/b")}, "outside /w/src/../a src/../../src/b"},
		"a similar name":    {"/w", "src", []string{write("/w/src2/a"), write("/w/x/src/a"), write("/w/SRC/a"), write("~/src/a")}, "outside /w/src2/a /w/x/src/a /w/SRC/a ~/src/a"},
		"Windows":           {`C:\W`, "src", []string{write(`c:/w/SRC\a`), write(`\\?\C:\W\src\b`), write(`src\c`), write(`D:\W\src\d`)}, `outside D:\W\src\d`},
		"an absolute one":   {"/w", "/tmp", []string{write("/tmp/a")}, ""},
		"own artifacts":     {"/w", "src", []string{write("/h/.gemini/antigravity/brain/p/a"), write("/h/.gemini/antigravity/brain/q/a")}, "outside /h/.gemini/antigravity/brain/q/a"},
		"artifacts as root": {"/h/.gemini/antigravity/brain/p", "src", []string{write("/h/.gemini/antigravity/brain/p/a")}, "outside /h/.gemini/antigravity/brain/p/a"},
		"no path":           {"/w", "src", []string{use("write_file", "Content", "x")}, "unreadable "},
		"reads are free":    {"/w", "src", []string{use("read_file", "Path", "/etc/hosts")}, ""},
		"from Cwd":          {"", "src", []string{cwd("/w/src"), cwd("/w/src"), cwd("/tmp"), cwd("/w"), write("/w/src/a"), write("/w/src/../b")}, "outside /w/src/../b"},
		"from a skill":      {"", "src", []string{use("read_file", "Path", "/w/.agents/skills/a/SKILL.md"), write("/w/docs/src/a")}, "outside /w/docs/src/a"},
		"from this machine": {"", "src", []string{write("/here/docs/src/a")}, "outside /here/docs/src/a"},
		"from all paths":    {"", "src", []string{use("read_file", "Path", "/w/README.md"), write("/w/src/a")}, ""},
		"no evidence":       {"", "src", []string{write("/w/docs/src/a")}, "unplaced /w/docs/src/a"},
		"anywhere, no root": {"", ".", []string{write("/w/a"), write("/w/b")}, "unplaced /w/a /w/b"},
		"under no root":     {"", "src", []string{write("/w/docs/a")}, "outside /w/docs/a"},
		"two roots":         {"", "src", []string{write("/w/src/a"), write("/etc/src/b")}, "outside /etc/src/b"},
		"relative, no root": {"", "src", []string{write("src/a"), write("../src/b")}, "outside ../src/b"},
		"every tool": {"/w", "src", []string{
			use("write_to_file", "TargetFile", "a"), use("replace_file_content", "TargetFile", "b"), use("multi_replace_file_content", "TargetFile", "c"),
			use("edit_file", "Path", "d"), use("Write", "file_path", "e"), use("Edit", "file_path", "f"), use("MultiEdit", "file_path", "g"), use("NotebookEdit", "notebook_path", "h"),
		}, "outside a b c d e f g h"},
	} {
		t.Run(name, func(t *testing.T) {
			run := readFS(t, logOf("p", fullName), map[string]string{logOf("p", fullName): plan(1, test.calls...)})
			report := run.WritesWithin(strings.Fields(test.folders), run.Root(test.root, "/here"))
			got := ""
			for label, calls := range map[string][]*Call{"outside": report.Outside, "unreadable": report.Unreadable, "unplaced": report.Unplaced} {
				for _, call := range calls {
					got, label = fmt.Sprint(got, label, " ", call.subject().Value), ""
				}
			}
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAnImpossiblyLongPathIsUnreadable(t *testing.T) {
	run := readLog(t, plan(1, use("write_file", "Path", strings.Repeat("/a", 1e6)), use("read_file", "Path", strings.Repeat("/b", 1e6))))
	if report := run.WritesWithin([]string{"src"}, run.Root("", "")); len(report.Unreadable) != 1 {
		t.Errorf("%d writes are unreadable", len(report.Unreadable))
	}
}

func TestADeniedWriteIsNoWrite(t *testing.T) {
	run := readLog(t, plan(1, use("write_file", "Path", "/etc/a"))+failed(2, "user denied permission"))
	if report := run.WritesWithin([]string{"src"}, run.Root("/w", "")); len(report.Outside) > 0 {
		t.Errorf("got %+v", report)
	}
}
