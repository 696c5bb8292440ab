package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/model"
)

// Rule is one check. It does no I/O, parsing or suppression of its own.
type Rule struct {
	Name     string   // permanent
	Summary  string   // the defect in a few words
	Severity Severity // the most that its findings may have
	Kinds    model.Kind
	Stage    Stage
	Run      func(*Pass)
}

// Stage says what a rule needs before it can run.
type Stage uint8

// The stages, in the order that they run.
const (
	OnContent      Stage = iota // a file that could be read
	OnFileInfo                  // any file, even one with a ReadError
	OnRunResults                // a file whose hooks or cases were run
	OnMachine                   // a file that aglint doctor examines
	OnSuppressions              // the findings of all other rules
)

// MaxFindings is the most that one rule lists for one file, which bounds the time and memory of the output.
const MaxFindings = 25_000

// Pass is one file, as a rule sees it.
type Pass struct {
	*model.File
	*model.Env
	Loaded       *loader.Outcome     // what Antigravity does with the file
	Duplicates   []*model.File       // a few of the other files in Loaded.Duplicates
	RunResults   *model.RunResults   // for OnRunResults
	Machine      *model.Machine      // for OnMachine
	Suppressions []model.Suppression // for OnSuppressions

	// Load parses another file as the given kind. It returns nil when there is none, or it cannot be read.
	Load func(path string, kind model.Kind) *model.File

	// Ignored reports whether .aglint.yaml hides a finding. It is hidden only after all rules have run.
	Ignored func(*Finding) bool

	// Findings and Crashes are what the rules have given so far.
	Findings []Finding
	Crashes  []error

	rule     *Rule
	setting  Severity
	reported int      // by this rule
	unlisted Severity // the highest among those beyond MaxFindings
	hider    *strings.Replacer
	lines    map[*model.File]*text.Lines
}

// Applies reports whether rule has anything to look at in this pass.
func (p *Pass) Applies(rule *Rule) bool {
	return p.Kind.Is(rule.Kinds) && (p.ReadError == nil || rule.Stage == OnFileInfo || rule.Stage == OnMachine) &&
		(p.RunResults != nil || rule.Stage != OnRunResults) && (p.Machine != nil || rule.Stage != OnMachine)
}

// Run runs a rule. setting is the user's severity for it, or 0. A panic is kept in Crashes.
func (p *Pass) Run(rule *Rule, setting Severity) {
	if setting == Off {
		return
	}
	defer func() {
		if x := recover(); x != nil {
			p.Crashes = append(p.Crashes, fmt.Errorf("rule %s crashed on %s: %v", rule.Name, p.Path, x))
		}
	}()
	p.rule, p.setting, p.reported, p.unlisted = rule, setting, 0, 0
	if rule.Run(p); p.reported > MaxFindings {
		p.Findings = append(p.Findings, Finding{
			Rule: rule.Name, Severity: p.unlisted, Message: text.Count(p.reported-MaxFindings, "more finding") + " of this rule in this file went unlisted",
		})
	}
}

// Report adds a finding.
func (p *Pass) Report(f Finding) {
	if f.Severity == Off {
		return
	}
	f.Rule = p.rule.Name
	f.Severity = cmp.Or(p.setting, min(cmp.Or(f.Severity, Error), p.rule.Severity))
	if p.reported++; p.reported > MaxFindings {
		p.unlisted = max(p.unlisted, f.Severity)
		return
	}
	p.checkSpans(f)
	f.Fixes = slices.DeleteFunc(f.Fixes, p.mayDamage)
	secrets := p.secretsNear(f.Span)
	f.Message, f.Help = p.mask(f.Message, secrets), p.mask(f.Help, secrets)
	for i := range f.Details {
		f.Details[i] = p.mask(f.Details[i], secrets)
	}
	for i := range f.Fixes {
		f.Fixes[i].Title = p.mask(f.Fixes[i].Title, secrets)
	}
	for i, r := range f.Related {
		if r.Path == "" {
			f.Related[i] = p.Relate(p.File, r.Span, r.Message)
		}
	}
	p.Findings = append(p.Findings, f)
}

// checkSpans turns a bad span into a crash of its rule, rather than of whatever shows or applies it.
func (p *Pass) checkSpans(f Finding) {
	_ = f.Span.In(p.Text)
	for _, fix := range f.Fixes {
		for _, edit := range fix.Edits {
			_ = edit.Span.In(p.Text)
		}
	}
}

// Relate points at a span of any file.
func (p *Pass) Relate(file *model.File, span text.Span, message string) Related {
	if p.lines == nil {
		p.lines = map[*model.File]*text.Lines{}
	}
	if p.lines[file] == nil {
		p.lines[file] = text.NewLines(file.Text)
	}
	lines := p.lines[file]
	return Related{file.Path, span, p.mask(message, nil), lines.Position(span.Start, text.CodePoints), lines.Position(span.End, text.CodePoints)}
}

// shortestSecret keeps a value such as "1" from being struck out of every message.
const shortestSecret = 4

// secretsNear returns the secrets that a finding at span might quote without the name that gives them away.
func (p *Pass) secretsNear(span text.Span) (secrets []string) {
	const nameLength, longest = 48, 512
	around := p.Text[max(span.Start-nameLength, 0):min(span.End, span.Start+longest)]
	for _, s := range text.Unshowable(around) {
		if s.End > min(span.Start, nameLength) && s.Len() >= shortestSecret && !text.IsPlaceholder(s.In(around)) {
			secrets = append(secrets, s.In(around))
		}
	}
	return secrets
}

// mask is the last guard against a message that quotes a secret: one of these, or one that the parser found.
func (p *Pass) mask(s string, near []string) string {
	const stars, mostKnown = "****", 200
	if p.hider == nil {
		var pairs []string
		for _, span := range p.Secrets[:min(len(p.Secrets), mostKnown)] {
			if secret := span.In(p.Text); len(secret) >= shortestSecret && !text.IsPlaceholder(secret) {
				pairs = append(pairs, secret, stars)
			}
		}
		p.hider = strings.NewReplacer(pairs...)
	}
	for _, secret := range near {
		s = strings.ReplaceAll(s, secret, stars)
	}
	s = p.hider.Replace(s)
	return text.MaskTokens(s)
}

// Sort puts findings in the order of their places, the most severe first at any one.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(a.Span.Start-b.Span.Start, int(b.Severity)-int(a.Severity), strings.Compare(a.Rule, b.Rule))
	})
}
