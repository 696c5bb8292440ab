package analysis

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// stubFS is a disk on which every path is there, but for those with "gone" in them. It counts what it is asked.
type stubFS struct {
	model.FS
	stats, lists int
}

func (s *stubFS) Stat(path string) model.Entry {
	if s.stats++; strings.Contains(path, "gone") {
		return model.Entry{Presence: model.Missing}
	}
	return model.Entry{Presence: model.Present}
}

func (s *stubFS) List(string) []string { s.lists++; return nil }

func (*stubFS) Read(string) (string, error) { return "Included.\n", nil }

func (*stubFS) Ignored(string) bool { return false }

var stubWorkspace, _ = filepath.Abs("work")

var stubPath = filepath.Join(stubWorkspace, ".agents", "skills", "check", "SKILL.md")

func parseMarkdown(reader *model.Reader, content string, files model.FS) *model.File {
	place := model.FileInfo{Path: stubPath, Real: stubPath, Kind: reader.Kind, Scope: model.Workspace, Workspace: stubWorkspace}
	f := newFile(place, content, nil)
	decode(f)
	reader.Parse(f, &model.Env{FS: files, Target: antigravity.DefaultTarget()})
	return f
}

const typicalSkill = "---\nname: check\ndescription: Runs the contract tests. Use when asked to verify a change.\n---\n\n# Check\n\n" +
	"1. Run `scripts/verify.sh` from the root.\n2. Compare with [the list](references/list.md).\n3. Write the status to `evidence/run.json`.\n"

func TestASkillCostsOneStatForEachDistinctPath(t *testing.T) {
	files := &stubFS{}
	f := parseMarkdown(readerOf(model.KindSkill), typicalSkill+strings.Repeat("Run `sh scripts/verify.sh` again.\n", 40), files)
	if len(f.References) != 42 || files.stats != 2 || files.lists != 0 {
		t.Errorf("%d references cost %d stats and %d listings", len(f.References), files.stats, files.lists)
	}
}

func TestAnEditorCanRewriteEveryPathOfASkill(t *testing.T) {
	const src = "[a](a.md#b) `scripts/a.sh` `sh 'scripts/b.sh' x`\r\n\r\n~~~sh\r\n$ sh \\\r\n  scripts/c.sh <bed>\r\n~~~\r\n"
	var edits []text.Edit
	for _, ref := range parseMarkdown(readerOf(model.KindSkill), src, &stubFS{}).References {
		edits = append(edits, ref.Rewrite("new/"+ref.Written))
	}
	want := strings.NewReplacer("a.md", "new/a.md", "scripts/", "new/scripts/").Replace(src)
	if got := text.Apply(src, edits); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func FuzzMarkdownKinds(f *testing.F) {
	f.Add(typicalSkill)
	f.Add("Create `scripts/gone.sh`, e.g. [a](gone.md)\n~~~sh\n$ sh scripts/gone2.sh <x> \\\r\n --y\n~~~\n")
	f.Add("---\ntrigger: glob\nglobs: '{a,{b,c}}/*.[ch], d'\nskills: [a, gone]\n---\n@[a][r] @[b](c.md)\n\n@d.md\n\n[r]: ~/e.md\n")
	f.Fuzz(func(t *testing.T, content string) {
		for _, kind := range []model.Kind{model.KindSkill, model.KindRule, model.KindInstructions, model.KindWorkflow, model.KindAgent} {
			file := parseMarkdown(readerOf(kind), content, &stubFS{})
			for _, ref := range file.References {
				spans := []text.Span{ref.Span}
				if ref.Rewrite != nil {
					spans = append(spans, ref.Rewrite("a b").Span)
				}
				if slices.ContainsFunc(spans, func(s text.Span) bool { return s.Len() < 0 || !(text.Span{End: len(content)}).Covers(s) }) {
					t.Errorf("%v lies outside %q", spans, content)
				}
			}
		}
	})
}

func TestALinkToAMisspeltSkillIsCorrectedInALargeLibrary(t *testing.T) {
	files := map[string]string{}
	for i := range 300 {
		addSkill(files, i, "")
	}
	addSkill(files, 0, "See [the other](../s217-/SKILL.md).\n")
	results := load(t, session.Options{}, testenv.Dir(t, files)).Results()
	if found := results[0].Findings; len(found) != 1 || !strings.Contains(found[0].Help, "../s217/SKILL.md") {
		t.Errorf("got %+v", found)
	}
}
