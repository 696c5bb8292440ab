package report

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/rivo/uniseg"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

const hostile = "\x1b[2J\u009b\n::error::x\r[link](1) 100% {0}"

// abs makes a path such as /w absolute on every system.
func abs(path string) string { return filepath.VolumeName(os.TempDir()) + filepath.FromSlash(path) }

func reportOf(path, src string, findings ...lint.Finding) *Report {
	return New(abs("/w"), []*session.Result{{File: &model.File{FileInfo: model.FileInfo{Path: abs(path)}, Text: src}, Findings: findings}})
}

func hostileReport() *Report {
	return reportOf("/w/a b,"+hostile, hostile, lint.Finding{
		Rule: "json-syntax", Severity: lint.Note, Span: text.Span{End: 4}, Message: hostile, Help: hostile, Details: []string{hostile},
		Related: []lint.Related{{Path: abs("/elsewhere/" + hostile), Message: hostile}},
	})
}

func render(t *testing.T, write func(io.Writer) error) string {
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestUsersTextStaysText(t *testing.T) {
	r := hostileReport()
	for name, write := range map[string]func(io.Writer) error{
		"text":   func(w io.Writer) error { return Text(w, r, output.Palette{}) },
		"json":   func(w io.Writer) error { return output.JSON(w, r) },
		"sarif":  func(w io.Writer) error { return SARIF(w, r) },
		"github": func(w io.Writer) error { return GitHub(w, r) },
	} {
		out := render(t, write)
		if strings.ContainsAny(out, "\x1b\u009b\r") || strings.Contains(out, "\n::") {
			t.Errorf("%s lets a control character or a command through:\n%q", name, out)
		}
	}
	if out := render(t, func(w io.Writer) error { return GitHub(w, r) }); !strings.HasPrefix(out, `::notice file=a b%2C\x1b[2J\u009b\n%3A%3Aerror`) || !strings.Contains(out, "100%25") {
		t.Errorf("the annotation is not escaped: %s", out)
	}
}

func TestSARIFValidates(t *testing.T) {
	for _, r := range []*Report{hostileReport(), New("/w", nil)} {
		out := render(t, func(w io.Writer) error { return SARIF(w, r) })
		log, err := sarif.FromString(out)
		if err == nil {
			err = log.Validate()
		}
		if err != nil || len(log.Runs[0].Results) != len(r.Findings) {
			t.Errorf("%v in:\n%s", err, out)
		}
		if len(r.Findings) > 0 && (!strings.Contains(out, `\\[link\\](1)`) || !strings.Contains(out, `"uri": "./a%20b,`) || !regexp.MustCompile(`"uri": "file:///([A-Z]:/)?elsewhere/`).MatchString(out)) {
			t.Errorf("a link or a URI is not escaped:\n%s", out)
		}
	}
}

func TestALongLineIsCutAroundTheSpan(t *testing.T) {
	src := strings.Repeat("é", 5000) + "HERE" + strings.Repeat("b", 5000)
	at := strings.Index(src, "HERE")
	r := reportOf("/w/a", src, lint.Finding{Rule: "r", Severity: lint.Error, Span: text.Span{Start: at, End: at + 4}})
	lines := strings.Split(render(t, func(w io.Writer) error { return Text(w, r, output.Palette{}) }), "\n")
	before, _, _ := strings.Cut(lines[1], "HERE")
	if uniseg.StringWidth(lines[1]) > 120 || strings.Index(lines[2], "^^^^") != uniseg.StringWidth(before) {
		t.Errorf("the excerpt is too long, or its underline is off:\n%s\n%s", lines[1], lines[2])
	}
}

func TestTheUnderlineCountsCells(t *testing.T) {
	for before, cells := range map[string]int{"✅✅✅": 6, "👍🏽": 2, "👨‍👩‍👧": 2, "🇳🇴": 2, "種e\u0301": 3, "\t": 4} {
		r := reportOf("/w/a", before+"Bash", lint.Finding{Span: text.Span{Start: len(before), End: len(before) + 4}})
		if out := render(t, func(w io.Writer) error { return Text(w, r, output.Palette{}) }); !strings.Contains(out, "| "+strings.Repeat(" ", cells)+"^^^^\n") {
			t.Errorf("want the underline after %d cells:\n%s", cells, out)
		}
	}
}

func sarifOf(t *testing.T, r *Report) sarifRun {
	var log sarifLog
	if err := json.Unmarshal([]byte(render(t, func(w io.Writer) error { return SARIF(w, r) })), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func TestSARIFKeepsTheWorstWithinGitHubsLimit(t *testing.T) {
	findings := slices.Repeat([]lint.Finding{{Rule: "json-comment", Severity: lint.Note}}, sarifMostResults)
	worst := lint.Finding{Rule: "json-syntax", Severity: lint.Error, Related: []lint.Related{{Path: "/w/b", Message: "here"}}}
	run := sarifOf(t, reportOf("/w/a", "", append(findings, worst)...))
	first := run.Results[0]
	if len(run.Results) != sarifMostResults || len(run.Invocations) != 1 || !strings.HasSuffix(first.Message.Text, "[here](1)") {
		t.Errorf("got %d results, the notices %v, and first %+v", len(run.Results), run.Invocations, first)
	}
	if rule := run.Tool.Driver.Rules[first.RuleIndex]; rule.ID != worst.Rule || rule.Full.Text == "" {
		t.Errorf("the first result's rule is %+v", rule)
	}
}

func TestSARIFFingerprintsSurviveAMoveAndTellRepeatsApart(t *testing.T) {
	at := func(start int) lint.Finding {
		return lint.Finding{Rule: "json-syntax", Severity: lint.Error, Span: text.Span{Start: start, End: start + 1}}
	}
	before, after := sarifOf(t, reportOf("/w/a", "xx", at(0), at(1))).Results, sarifOf(t, reportOf("/w/a", "\nx", at(1))).Results
	if !maps.Equal(before[0].Fingerprints, after[0].Fingerprints) || maps.Equal(before[0].Fingerprints, before[1].Fingerprints) {
		t.Errorf("got %v and %v, then %v", before[0].Fingerprints, before[1].Fingerprints, after[0].Fingerprints)
	}
}

func TestAFindingThatManyFilesShareIsSaidOnce(t *testing.T) {
	var results []*session.Result
	for i := range 50 {
		findings := []lint.Finding{{Rule: "shared", Message: fmt.Sprintf(`"s%d" is not "seeds"`, i), Help: "rename it"}}
		if i < fewestFolded-1 {
			findings = append(findings, lint.Finding{Rule: "rare", Message: "it is odd"}, lint.Finding{Rule: "rare", Message: "it is odd"})
		}
		results = append(results, &session.Result{File: &model.File{FileInfo: model.FileInfo{Path: fmt.Sprintf("/w/%02d.md", i)}}, Findings: findings})
	}
	r := New("/w", results)
	out := render(t, func(w io.Writer) error { return Text(w, r, output.Palette{}) })
	if strings.Count(out, "rename it") != 1 || !strings.Contains(out, "49 more places") || !strings.Contains(out, "49.md:1:1  \"s49\"\n") || strings.Count(out, "it is odd") != 18 {
		t.Errorf("got:\n%s", out)
	}
	r.InFull = true
	if out := render(t, func(w io.Writer) error { return Text(w, r, output.Palette{}) }); strings.Count(out, "rename it") != 50 {
		t.Errorf("in full, got:\n%s", out)
	}
}
