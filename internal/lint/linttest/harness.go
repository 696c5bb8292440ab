package linttest

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

var update = flag.Bool("update", false, `rewrite the "want" sections of the golden cases`)

// Harness tests one rule.
type Harness struct {
	Rule *lint.Rule
	Page string // its documentation
	Dir  string // holds its cases
	Open func(session.Options) session.Session

	// Prepare runs after each load: it runs hooks for a rule that checks run results, or skips for a missing program.
	Prepare func(*testing.T, session.Session)
}

// Run holds a rule to its golden cases and its page. It also requires that there is a firing case and a
// silent one, that messages are short, that fixes end the finding, that CRLF changes nothing, and that no cut-off file crashes anything.
func (h Harness) Run(t *testing.T) {
	cases := Cases(t, filepath.Join(h.Dir, "*.txtar"))
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			h.golden(t, c)
			messagesAreShort(t, c.Want)
		})
	}
	if !slices.ContainsFunc(cases, func(c *Case) bool { return c.Want != "" }) || !slices.ContainsFunc(cases, func(c *Case) bool { return c.Want == "" }) {
		t.Errorf("%s needs a case that fires and one that is silent", h.Dir)
	}
	t.Run("page", h.page)
}

func (h Harness) load(t *testing.T, c *Case) (session.Session, Layout) {
	t.Helper()
	layout := c.Write(t)
	s := h.Open(session.Options{Dir: layout.Work, Home: layout.Home, Global: layout.Global, Incremental: true})
	if _, err := s.Load(context.Background(), layout.Work); err != nil {
		t.Fatal(err)
	}
	if h.Prepare != nil {
		h.Prepare(t, s)
	}
	failOnCrash(t, s.Results())
	return s, layout
}

func failOnCrash(t *testing.T, results []*session.Result) {
	t.Helper()
	for _, r := range results {
		for _, crash := range r.Crashes {
			t.Fatalf("%v\nin this text:\n%s", crash, text.Shorten(r.File.Text, 2000))
		}
	}
}

func (h Harness) own(r *session.Result) []lint.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f lint.Finding) bool { return f.Rule != h.Rule.Name })
}

func (h Harness) golden(t *testing.T, c *Case) {
	s, layout := h.load(t, c)
	got := h.render(s, layout)
	if *update && got != c.Want {
		c.rewrite(t, got)
	}
	if diff := cmp.Diff(c.Want, got); diff != "" {
		t.Errorf("findings differ (-want +got); if they are right, run with -update:\n%s", diff)
	}
	if h.Rule.Stage == lint.OnRunResults || h.Rule.Stage == lint.OnMachine {
		return // an edit retires what was observed
	}
	for _, r := range s.Results() {
		if r.File.Text != "" && !testing.Short() {
			h.survivesCRLF(t, s, r)
			h.fixesConverge(t, s, r)
			survivesTruncation(t, s, r.File)
			s.DropBuffer(r.File.Path)
		}
	}
}

func (h Harness) render(s session.Session, layout Layout) string {
	var out strings.Builder
	for _, r := range s.Results() {
		lines := text.NewLines(r.File.Text)
		for _, f := range h.own(r) {
			fmt.Fprintf(&out, "%s:%s: %s: %s\n", filepath.ToSlash(r.File.Path), where(lines, f.Span), f.Severity, f.Message)
			if f.Help != "" {
				fmt.Fprintf(&out, "  help: %s\n", f.Help)
			}
			for _, detail := range f.Details {
				fmt.Fprintf(&out, "  %s\n", detail)
			}
			for _, other := range f.Related {
				fmt.Fprintf(&out, "  see %s:%d:%d: %s\n", filepath.ToSlash(other.Path), other.From.Line+1, other.From.Column+1, other.Message)
			}
			for _, fix := range f.Fixes {
				renderFix(&out, r.File.Text, fix)
			}
		}
	}
	work := filepath.ToSlash(layout.Work)
	return strings.NewReplacer(work+"/", "", work, "$WORK", filepath.ToSlash(layout.Home), "~").Replace(out.String())
}

func where(lines *text.Lines, span text.Span) string {
	from, to := lines.Position(span.Start, text.CodePoints), lines.Position(span.End, text.CodePoints)
	if from.Line == to.Line {
		return fmt.Sprintf("%d:%d-%d", from.Line+1, from.Column+1, to.Column+1)
	}
	return fmt.Sprintf("%d:%d-%d:%d", from.Line+1, from.Column+1, to.Line+1, to.Column+1)
}

func renderFix(out *strings.Builder, src string, fix lint.Fix) {
	safety := "unsafe"
	if fix.Safe {
		safety = "safe"
	}
	fmt.Fprintf(out, "  %s fix: %s\n", safety, fix.Title)
	if fix.DropsBOM {
		return
	}
	for _, e := range fix.Edits {
		fmt.Fprintf(out, "    `%s` -> `%s`\n", text.Printable(text.Shorten(e.Span.In(src), 300)), text.Printable(text.Shorten(e.New, 300)))
	}
}

func (h Harness) survivesCRLF(t *testing.T, s session.Session, r *session.Result) {
	const largest = 8 << 10 // in a case about size, the extra bytes count
	if strings.Contains(r.File.Text, "\r") || len(r.File.Text) > largest {
		return
	}
	places := func(r *session.Result) (all []string) {
		for _, f := range h.own(r) {
			all = append(all, where(text.NewLines(r.File.Text), f.Span)+" "+f.Severity.String())
		}
		return all
	}
	failOnCrash(t, s.SetBuffer(r.File.Path, strings.ReplaceAll(r.File.Saved(), "\n", "\r\n")).Checked)
	if len(r.Findings) > 0 || s.Result(r.File.Path) != nil {
		if diff := cmp.Diff(places(r), places(s.Result(r.File.Path))); diff != "" {
			t.Errorf("%s gives other findings with CRLF (-LF +CRLF):\n%s", filepath.Base(r.File.Path), diff)
		}
	}
	if fixed, _ := s.Fixed(r.File.Path, true); strings.Count(fixed, "\n") != strings.Count(fixed, "\r\n") {
		t.Errorf("a fix put LF into a CRLF file: %q", fixed)
	}
	s.SetBuffer(r.File.Path, r.File.Saved())
}

func (h Harness) fixesConverge(t *testing.T, s session.Session, r *session.Result) {
	fixed, _ := s.Fixed(r.File.Path, true)
	s.SetBuffer(r.File.Path, fixed)
	after := s.Result(r.File.Path)
	if after == nil {
		return
	}
	for _, f := range after.Findings {
		if len(f.Fixes) > 0 {
			t.Errorf("fixing leaves a fixable finding, %s: %s\nin this text:\n%s", f.Rule, f.Message, fixed)
		}
	}
}

func survivesTruncation(t *testing.T, s session.Session, f *model.File) {
	cuts := 24
	if f.Kind == model.KindPolicy { // each parse starts Python
		cuts = 1
	}
	for i := range cuts {
		failOnCrash(t, s.SetBuffer(f.Path, f.Text[:(i+1)*len(f.Text)/(cuts+1)]).Checked)
	}
}

func (h Harness) page(t *testing.T) {
	rest, ok := strings.CutPrefix(h.Page, "# "+h.Rule.Name+"\n")
	for _, heading := range []string{"What happens", "Wrong", "Right", "Exceptions", "Evidence"} {
		if _, after, found := strings.Cut(rest, "\n## "+heading+"\n"); found {
			rest = after
		} else if heading != "Exceptions" {
			ok = false
		}
	}
	if !ok {
		t.Fatal("the page needs the rule's name as its title, then What happens, Wrong, Right, any Exceptions, and Evidence")
	}
	s, _ := h.load(t, exampleIn(h.Page, "Wrong"))
	if !slices.ContainsFunc(s.Results(), func(r *session.Result) bool { return len(h.own(r)) > 0 }) {
		t.Error("the wrong example gives no finding")
	}
	s, layout := h.load(t, exampleIn(h.Page, "Right"))
	if len(s.Results()) == 0 {
		t.Error("the right example has no file that is checked")
	}
	for _, r := range s.Results() {
		for _, f := range r.Findings {
			if f.Rule == h.Rule.Name || f.Severity > lint.Note {
				t.Errorf("the right example gives %s in %s: %s", f.Rule, disk.Display(layout.Work, r.File.Path), f.Message)
			}
		}
	}
}
