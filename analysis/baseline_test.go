package analysis

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/lint/session"
)

func TestTheSettingsBaselineIsFollowedAndSurvivesAMovedCut(t *testing.T) {
	const head = "---\nname: long\ndescription: Sorts seeds. Use when planning a bed.\n---\n"
	var lines []string
	for i := range 600 {
		lines = append(lines, fmt.Sprintf("%d. Sort the packets of this shelf by their sowing month.\n", i))
	}
	dir := testenv.Dir(t, map[string]string{".aglint.yaml": "baseline: ci/known.json\n", ".agents/skills/long/SKILL.md": head + strings.Join(lines, "")})
	skill, s := filepath.Join(dir, ".agents", "skills", "long", "SKILL.md"), Open(session.Options{Dir: dir, Incremental: true})
	if _, err := s.Load(t.Context(), dir); err != nil || len(s.Result(skill).Findings) != 1 || session.ConfigError(s, dir) == nil {
		t.Fatalf("want one finding and a missing baseline, got %v, %v", s.Result(skill).Findings, err)
	}
	baseline := config.NewBaseline(filepath.Join(dir, "ci"))
	baseline.Add(s.Result(skill).File, s.Result(skill).Findings)
	for _, stored := range []string{
		baseline.String(),
		// The first release hashed the line that was cut.
		`{"version": 1, "findings": [{"path": "../.agents/skills/long/SKILL.md", "rule": "skill-body-truncated", "hash": "6244fbbcca7662e4", "count": 1}]}`,
	} {
		testenv.Write(t, dir, map[string]string{"ci/known.json": stored})
		s.Changed(filepath.Join(dir, "ci"), filepath.Join(dir, "ci", "known.json"))
		for _, edited := range []string{head + strings.Join(lines[2:], ""), strings.ReplaceAll(head+strings.Join(lines, ""), "\n", "\r\n")} {
			s.SetBuffer(skill, edited)
			if r := s.Result(skill); len(r.Findings) != 0 || len(r.Known) != 1 {
				t.Errorf("got %v", r.Findings)
			}
		}
	}
	testenv.Write(t, dir, map[string]string{"ci/known.json": `{"version": 1, "findings": []}`})
	if s.Changed(filepath.Join(dir, "ci", "known.json")); len(s.Result(skill).Findings) != 1 {
		t.Error("a record that was removed still hides its finding")
	}
}

// A rule may be narrowed, but what it still reports must keep its rule and its span.
func TestABaselineOfTheFirstReleaseHidesWhatItHid(t *testing.T) {
	archive, files := txtar.Parse([]byte(testenv.Read(t, "..", "testdata", "first-release-baseline.txtar"))), map[string]string{}
	for _, f := range archive.Files {
		files[f.Name] = string(f.Data)
	}
	dir := testenv.Dir(t, files)
	baseline, err := config.ReadBaseline(filepath.Join(dir, "baseline.json"), "the baseline")
	if err != nil {
		t.Fatal(err)
	}
	s := Open(session.Options{Dir: dir, Baseline: baseline})
	if _, err := s.Load(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	hidden := 0
	for _, r := range s.Results() {
		hidden += len(r.Known)
		for _, f := range r.Findings {
			_, recorded := baseline.Select(func(path, rule string) bool { return path == r.File.Path && rule == f.Rule })
			if matched := slices.DeleteFunc(slices.Clone(r.Known), func(k lint.Finding) bool { return k.Rule != f.Rule }); recorded > len(matched) {
				t.Errorf("%s: %s is back: %s", r.File.Path, f.Rule, f.Message)
			}
		}
	}
	if _, all := baseline.Select(func(string, string) bool { return true }); hidden < all*3/4 {
		t.Errorf("only %d of %d records match, which shows little", hidden, all)
	}
}
