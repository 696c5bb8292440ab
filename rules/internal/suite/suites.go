// Package suite holds the rules for agent-test suites.
package suite

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/suite"
	"github.com/aglint/aglint/rules/internal/shared"
)

// Rules lists the family.
var Rules = []*lint.Rule{
	manifestRule("suite-case-missing", "suite names a case file that does not exist", lint.Error, checkSuiteCases),
	manifestRule("suite-entry-invalid", "suite entry has an unusable or colliding id, or an unusable timeout", lint.Error, checkSuiteEntries),
	manifestRule("suite-empty", "suite has no required case, so it always passes", lint.Warning, checkEmptySuites),
	{Name: "suite-case-unlisted", Summary: "agent test is in no suite", Severity: lint.Warning, Kinds: model.KindSuiteCase, Run: checkListed},
	{Name: "suite-case-placeholder", Summary: "agent test still has the template's placeholders", Severity: lint.Warning, Kinds: model.KindSuiteCase, Run: checkPlaceholdersLeft},
	{Name: "suite-case-secret", Summary: "agent test holds a literal credential", Severity: lint.Warning, Kinds: model.KindSuiteCase, Run: checkCaseSecrets},
	{Name: "suite-report-status", Summary: "report does not end with one clear status", Severity: lint.Error, Kinds: model.KindSuiteReport, Run: checkReportStatus},
}

// manifestRule makes a rule that waits until the manifest parses.
func manifestRule(name, summary string, severity lint.Severity, check func(*lint.Pass, *model.Suites)) *lint.Rule {
	return &lint.Rule{Name: name, Summary: summary, Severity: severity, Kinds: model.KindSuites, Run: func(p *lint.Pass) {
		if !p.Doc.Broken() {
			check(p, p.Suites())
		}
	}}
}

func checkSuiteCases(p *lint.Pass, suites *model.Suites) {
	const mostSuggested = 100 // each suggestion lists a folder
	for _, ref := range p.References {
		if ref.Presence != model.Missing && !ref.IsDir() {
			continue
		}
		f := lint.Finding{Span: ref.Span, Message: "there is no case file " + text.Quote(ref.Written) + ", so the run stops here, with no summary"}
		suggestion, safe := filepath.Join(p.Dir(), filepath.FromSlash(ref.Written)), true
		if found := p.FS.Stat(suggestion); found.Exists() && !found.IsDir() {
			f.Help = "the path starts in the folder where the runner starts, not at the manifest"
		} else if suggestion, safe = "", false; len(p.Findings) < mostSuggested && !ref.IsDir() {
			suggestion = shared.CorrectedPath(p.FS, ref.Path)
		}
		if rel, ok := disk.Inside(suites.Base, suggestion); ok {
			f.Fixes = []lint.Fix{{Title: "Change to " + text.Quote(rel), Safe: safe, Edits: []text.Edit{ref.Rewrite(rel)}}}
			f.Help = strings.TrimPrefix(f.Help+"; did you mean "+text.Quote(rel)+"?", "; ")
		}
		p.Report(f)
	}
}

func checkSuiteEntries(p *lint.Pass, suites *model.Suites) {
	firstWithID := map[string]*model.SuiteEntry{}
	for _, s := range suites.All {
		inSuite := map[string]bool{}
		for _, e := range s.Entries {
			checkSuiteTimeout(p, e.Node.Get("timeout_minutes"))
			id, first := e.Node.Get("id"), firstWithID[e.ID]
			switch {
			case strings.TrimSpace(id.Str()) == "":
			case e.ID == "":
				p.Report(lint.Finding{Span: id.Inner(), Message: "the id " + text.Quote(id.Text) + " has no ASCII letter or digit, so the runner refuses the manifest"})
			case first == nil:
				firstWithID[e.ID] = e
			case inSuite[e.ID] || e.Case != nil && first.Case != nil && e.Case.Path != first.Case.Path: // one case may be in two suites
				p.Report(lint.Finding{
					Severity: lint.Warning, Span: id.Inner(), Help: "give each case its own id; the runner ignores case and punctuation in it",
					Message: "another entry has the id " + text.Quote(e.ID) + " too, so their reports cannot be told apart",
					Related: []lint.Related{{Span: first.Node.Get("id").Inner(), Message: "the other entry"}},
				})
			}
			inSuite[e.ID] = true
		}
	}
}

func checkSuiteTimeout(p *lint.Pass, timeout *tree.Node) {
	if !timeout.Is(tree.Number) {
		return
	}
	if minutes, err := strconv.ParseFloat(timeout.Text, 64); err != nil || minutes <= 0 {
		p.Report(lint.Finding{Severity: lint.Warning, Span: timeout.Span, Message: "a timeout must be above 0, so the runner silently uses 30 minutes"})
	}
}

func checkEmptySuites(p *lint.Pass, suites *model.Suites) {
	for _, s := range suites.All {
		f := lint.Finding{Span: s.Node.Key.Inner(), Message: "the suite " + text.Quote(s.Node.Name())}
		switch {
		case len(s.Node.Items) == 0:
			f.Message, f.Help = f.Message+" is empty, so it always passes", "add a case, or remove the suite"
		case len(s.Entries) > 0 && !slices.ContainsFunc(s.Entries, func(e *model.SuiteEntry) bool { return e.Required }):
			f.Message, f.Help = f.Message+" has no required case, so it always passes", "make a case required, unless the suite is only for information"
		default:
			continue
		}
		p.Report(f)
	}
}

func checkListed(p *lint.Pass) {
	var manifest *model.File
	for dir := p.Dir(); manifest == nil && disk.Contains(p.Workspace, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		manifest = p.Load(filepath.Join(dir, suite.ManifestName), model.KindSuites)
	}
	// An entry whose file is missing may be a typo for this one.
	if manifest == nil || manifest.Doc.Broken() || len(manifest.SchemaErrors) > 0 && len(manifest.References) == 0 ||
		slices.ContainsFunc(manifest.References, func(r *model.Reference) bool { return r.Path == p.Path || r.Presence == model.Missing }) {
		return
	}
	p.Report(lint.Finding{Message: "this case is in no suite, so no suite runs it", Help: "add it to " + shared.ShownPath(p, manifest.Path)})
}

// checkPlaceholdersLeft gives one finding: a template that was never filled in has dozens.
func checkPlaceholdersLeft(p *lint.Pass) {
	const mostRelated = 5
	all := p.SuiteCaseText().Placeholders
	if len(all) == 0 {
		return
	}
	f := lint.Finding{Span: all[0], Message: text.Quote(all[0].In(p.Text)) + " is a placeholder from the template, which the agent gets as it is", Help: "fill it in, or remove its line"}
	if len(all) > 1 {
		f.Help += "; the file has " + text.Number(len(all)-1) + " more"
	}
	for _, span := range all[1:min(len(all), mostRelated+1)] {
		f.Related = append(f.Related, lint.Related{Span: span, Message: text.Quote(span.In(p.Text))})
	}
	p.Report(f)
}

func checkCaseSecrets(p *lint.Pass) {
	for _, span := range p.Secrets {
		p.Report(lint.Finding{
			Span: span, Message: "this looks like a credential, which the runner would paste into a prompt",
			Help: "name the environment variable that holds it; if it was ever pushed, revoke it",
		})
	}
}

func checkReportStatus(p *lint.Pass) {
	report := p.SuiteReport()
	last, right := report.Last, "Status: "+report.Last.Word
	f := lint.Finding{Span: last.Line, Help: `end it with "Status: " and one of ` + text.List(suite.Statuses, "or")}
	switch {
	case last.Word == "":
		f.Message = "the report does not end with a status line, so the case does not pass"
	case !last.IsKnown():
		f.Message = text.Quote(last.Word) + " is not a status, so the case does not pass"
	case !last.IsExact:
		f.Message, f.Help = "the last line must be exactly "+text.Quote(right)+", or the runner finds no status", "remove the bullet, bold or indentation"
		f.Fixes = lint.SafeFix("Change to "+text.Quote(right), text.Edit{Span: last.Line, New: right})
	}
	if f.Message != "" {
		p.Report(f)
	}
	if conflicts := report.Conflicts(); len(conflicts) > 0 {
		p.Report(lint.Finding{
			Span: text.Trim(p.Text, conflicts[0].Line), Message: "this line says " + conflicts[0].Word + " and the last says " + last.Word + ", so runners disagree",
			Help:    "one runner takes the first status line and another the last; make them agree",
			Related: []lint.Related{{Span: last.Line, Message: "the last line"}},
		})
	}
}
