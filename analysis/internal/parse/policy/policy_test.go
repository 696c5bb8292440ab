package policy

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aglint/aglint/analysis/internal/syntax/python"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

const (
	imports = "from google.antigravity.hooks.policy import *\n"
	oneRule = imports + "policies = [deny_all()]\n"
)

func filesIn(workspace string, sources ...string) []*model.File {
	var files []*model.File
	for i, source := range sources {
		files = append(files, &model.File{FileInfo: model.FileInfo{Path: filepath.Join(workspace, fmt.Sprint(i, ".py")), Workspace: workspace}, Text: source})
	}
	return files
}

func parse(r *reader, workspace string, sources ...string) []*model.File {
	files := filesIn(workspace, sources...)
	r.parseAll(files)
	return files
}

func requireOneRule(t *testing.T, f *model.File) {
	t.Helper()
	if p := f.Policies(); len(p.Rules) != 1 {
		t.Fatalf("got %+v and %v, want one rule", p, f.Unchecked)
	}
}

func TestWithoutPythonOneNoteCoversTheFilesNotParsedBefore(t *testing.T) {
	testenv.Program(t, "python3")
	r, workspace := newReader(), t.TempDir()
	requireOneRule(t, parse(r, workspace, oneRule)[0])
	t.Setenv("PATH", "")
	files := parse(r, workspace, oneRule, oneRule+"#", oneRule+"##")
	requireOneRule(t, files[0])
	if note := files[1].Policies().Skipped; note == nil || !strings.Contains(note.Text, "could not check 2 policy files") || files[2].Policies().Skipped != nil {
		t.Errorf("got %+v, want one note for both files", note)
	}
}

func TestHostileSources(t *testing.T) {
	testenv.Program(t, "python3")
	doubling := imports + "a0 = [deny('x')]\n"
	for i := range 25 {
		doubling += fmt.Sprintf("a%d = [a%d, a%[2]d, a%[2]d]\n", i+1, i)
	}
	files := parse(newReader(), t.TempDir(), "1"+strings.Repeat("+1", 100_000), "x"+strings.Repeat(".y", 900), strings.Repeat("#", python.LargestSource+1),
		doubling+"enforce(a25)\n", imports+"a = [b, deny('x')]\nb = [a, a]\nc = d\nd = c\nenforce([a, c])\n", oneRule)
	for _, f := range files[:3] {
		if len(f.Unchecked) != 1 {
			t.Errorf("%s was not passed over", text.Shorten(f.Text, 20))
		}
	}
	for _, f := range files[3:] {
		requireOneRule(t, f)
	}
}

func FuzzParse(f *testing.F) {
	testenv.Program(f, "python3")
	f.Add("policies = [deny('é', when=lambda a: a['command']), *safe_defaults(f'{allow(1, x=2)}')]\r\n")
	f.Add("\fclass A:\r  def f(a, /, *b, c=1, d): global e; return enforce([allow_all] + e)\n")
	f.Add("x = '\xFF' (\n")
	r, workspace := newReader(), f.TempDir()
	f.Fuzz(func(t *testing.T, source string) {
		file := parse(r, workspace, imports+source)[0]
		for _, target := range file.Policies().Targets {
			if written := target.Span.In(file.Text); target.Verbatim && !target.IsMember && written != target.Value {
				t.Errorf("the span of %q holds %q", target.Value, written)
			}
		}
	})
}
