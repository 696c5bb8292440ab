package lsp

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/linttest"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/rules"
)

// TestGoldenCasesMatchTheCommandLine compares each case when it is loaded, when its files are open, and when they are
// closed again. Fix-all must give the text that --fix gives.
func TestGoldenCasesMatchTheCommandLine(t *testing.T) {
	cases := linttest.Cases(t, "../testdata/rules/*/*.txtar")
	if len(cases) == 0 {
		t.Fatal("there are no cases")
	}
	for _, c := range linttest.Sample(cases) {
		if slices.ContainsFunc(rules.All(), func(r *lint.Rule) bool {
			return r.Name == c.Rule() && (r.Stage == lint.OnRunResults || r.Stage == lint.OnMachine)
		}) {
			continue
		}
		t.Run(c.Rule()+"/"+c.Name, func(t *testing.T) {
			t.Parallel()
			layout := c.Write(t)
			options := session.Options{Dir: layout.Work, Home: layout.Home, Global: layout.Global}
			fresh := analysis.Open(options)
			if _, err := fresh.Load(t.Context(), layout.Work); err != nil {
				t.Fatal(err)
			}
			e := start(t, setup{root: layout.Work, options: options, capabilities: encodingOf("utf-32")})
			e.wantFindingsOf(fresh, "loaded")

			// A buffer is JSON on the wire, so it cannot hold bytes that are not UTF-8.
			texts := slices.DeleteFunc(fresh.Results(), func(r *session.Result) bool { return r.File.Text == "" || !utf8.ValidString(r.File.Text) })
			for _, r := range texts {
				e.openWith(fileURI(r.File.Path), r.File.Text)
			}
			e.wantFindingsOf(fresh, "open")
			for _, r := range texts {
				e.wantFixAllOf(fresh, r.File.Path)
				e.close(fileURI(r.File.Path))
			}
			e.wantFindingsOf(fresh, "closed")
		})
	}
}

func (e *editor) wantFindingsOf(s session.Session, when string) {
	e.t.Helper()
	e.sync()
	const format = "%s %v-%v %s %s: %s"
	var want, got []string
	for _, r := range s.Results() {
		lines := text.NewLines(r.File.Text)
		for _, f := range r.Findings {
			from, to := lines.Position(f.Span.Start, text.CodePoints), lines.Position(f.Span.End, text.CodePoints)
			want = append(want, fmt.Sprintf(format, r.File.Path, from, to, f.Severity, f.Rule, text.Printable(f.Message)))
		}
	}
	for uri, p := range e.published {
		for _, d := range p.Diagnostics {
			message, _, _ := strings.Cut(d.Message, "\n")
			severity := [...]string{1: "error", 2: "warning", 3: "note"}[d.Severity]
			got = append(got, fmt.Sprintf(format, e.pathOf(uri), d.Range.Start, d.Range.End, severity, d.Code, message))
		}
	}
	slices.Sort(want)
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		e.t.Errorf("with the files %s, the findings differ (-command line +server):\n%s", when, diff)
	}
}

func (e *editor) wantFixAllOf(s session.Session, path string) {
	e.t.Helper()
	uri := fileURI(path)
	for _, action := range e.actions(uri, "source.fixAll") {
		e.accept(action)
	}
	if fixed, _ := s.Fixed(path, false); e.text(uri) != strings.TrimPrefix(fixed, text.BOM) {
		e.t.Errorf("fix-all gave %q, and --fix gives %q", e.text(uri), fixed)
	}
}
