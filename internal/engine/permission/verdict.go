package permission

import (
	"slices"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Outcome is what becomes of a call.
type Outcome string

// The outcomes. A command that runs may still fail inside Antigravity's sandbox.
const (
	Runs    Outcome = "runs"
	Asks    Outcome = "asks"
	Refused Outcome = "refused"
	Unknown Outcome = "unknown" // a model decides, or the evidence is silent or in conflict
)

// Outcomes lists them all.
var Outcomes = []Outcome{Runs, Asks, Refused, Unknown}

// What can decide a call.
const (
	ByHook       = "hook"
	ByPermission = "permission"
	ByMode       = "mode"
)

// Verdict is what becomes of a call, and why. Its text is safe to show.
type Verdict struct {
	Outcome Outcome
	By      string
	Reason  string
	Place            // of what decided; its Node is nil for a default
	Assumes []string // clauses
	Notes   []string // what might be thought to count, and does not
	Parts   []Part   // of a command line that has several, when there are rules to cover them
}

// Part is one command of a chain or a pipeline.
type Part struct {
	Command string
	Rule    *Rule // the strongest that covers it, or nil
	Unsure  bool  // it only may cover it
}

// Answer is what one PreToolUse handler said of the call.
type Answer struct {
	Place
	Hook        string
	Decision    string
	Reason      string
	NamesGrants bool   // it has permissionOverrides
	Broken      string // why Antigravity would not act on it, to follow a subject
	Unchecked   string // why it could not be run here
}

func (a Answer) says(outcome Outcome, what string) Verdict {
	return Verdict{Outcome: outcome, By: ByHook, Reason: "the hook " + text.Quote(a.Hook) + " " + what, Place: a.Place}
}

// Decide gives the verdict on a call. Its arguments are those that are left after any hook's overwrite.
func (p *Policy) Decide(call Call, answers []Answer) Verdict {
	req := p.requestOf(call)
	v, refused := refusalAmong(answers)
	if !refused {
		v = p.decideOpen(req, answers)
		v.Parts, v.Notes = p.partsOf(req), append(v.Notes, p.notes(v, req, answers)...)
		v.Assumes = slices.Concat(p.Assumes, v.Assumes)
	}
	return v
}

func refusalAmong(answers []Answer) (Verdict, bool) {
	for _, a := range answers {
		switch {
		case a.Unchecked != "":
		case a.Broken != "":
			return a.says(Refused, "is broken: it "+a.Broken), true
		case a.Decision == antigravity.Deny && a.Reason != "":
			return a.says(Refused, "denies it: "+shown(a.Reason)), true
		case a.Decision == antigravity.Deny:
			return a.says(Refused, "denies it"), true
		}
	}
	return Verdict{}, false
}

// decideOpen decides a call that no hook refused. Where several readings are possible, they must agree.
func (p *Policy) decideOpen(req *request, answers []Answer) (v Verdict) {
	for i, m := range p.modes() {
		for j, a := range actingAnswers(answers) {
			switch next := p.underDeny(m, req, a); {
			case i+j == 0:
				v = next
			case next.Outcome == v.Outcome:
			case j > 0:
				v = a.says(Unknown, "answers "+a.Decision+", and it is not known how that combines with another hook's answer")
			default:
				v = m.says(Unknown, "and strict mode are both set, and it is not known which counts in this version")
			}
		}
	}
	if i := slices.IndexFunc(answers, func(a Answer) bool { return a.Unchecked != "" }); i >= 0 && v.Outcome != Refused {
		return answers[i].says(Unknown, "could not be run here: "+answers[i].Unchecked)
	}
	return v
}

// actingAnswers returns the first answer of each kind that changes anything, or else one that does not.
func actingAnswers(answers []Answer) (acting []Answer) {
	first := func(decision string) int {
		return slices.IndexFunc(answers, func(a Answer) bool { return a.Decision == decision })
	}
	for _, decision := range []string{antigravity.DenyUnlessPrior, antigravity.ForceAsk, antigravity.AutoApprove} {
		if i := first(decision); i >= 0 && (decision != antigravity.AutoApprove || first(antigravity.Ask) < 0) { // ask outranks auto_approve
			acting = append(acting, answers[i])
		}
	}
	if acting == nil {
		return []Answer{{}}
	}
	return acting
}

// decide returns the verdict of a list that may cover the call: outcome if it does, and otherwise if it does not.
func (c coverage) decide(outcome Outcome, req *request, otherwise Verdict) Verdict {
	if c.level == no || c.level == possible && otherwise.Outcome == outcome {
		return otherwise
	}
	v := Verdict{Outcome: outcome, By: ByPermission, Reason: c.rule.String() + " matches", Place: c.rule.Place}
	switch {
	case c.level == possible:
		v.Outcome, v.Reason = Unknown, c.rule.String()+" may match, but "+c.doubt
	case len(req.resources) > 1 && c.rule.List == Allow:
		v.Reason = "allow rules cover every part of the line"
	}
	return v
}

func (p *Policy) underDeny(m mode, req *request, a Answer) Verdict {
	denied, otherwise := p.stops(Deny, req), p.underHook(m, req, a)
	if denied.doubt != redirectDoubt {
		return denied.decide(Refused, req, otherwise)
	}
	// A deny rule on a line that redirects to a file was measured in two modes.
	switch files := denied.resource.part.writesTo; {
	case m.proceed && slices.ContainsFunc(files, p.deniesReading):
		otherwise.Notes = append(otherwise.Notes, denied.rule.String()+" was seen not to hold when the command's output goes to a denied file")
		return otherwise
	case m.proceed:
		denied.level = certain
	case m.isReview() && len(files) > 0 && otherwise.Outcome == Asks:
		otherwise.Notes = append(otherwise.Notes, denied.rule.String()+" was seen not to hold in review mode when the command's output goes to a file")
		return otherwise
	}
	return denied.decide(Refused, req, otherwise)
}

func (p *Policy) deniesReading(file string) bool {
	return p.stops(Deny, p.requestOf(Call{"read_file", map[string]any{"Path": file}})).level == certain
}

// underHook decides a call that no deny rule covers.
func (p *Policy) underHook(m mode, req *request, a Answer) Verdict {
	switch {
	case req.area == guarded:
		return Verdict{Outcome: Unknown, By: ByMode, Reason: "Antigravity guards such files by rules of its own, which are not published"}
	case a.Decision == antigravity.DenyUnlessPrior:
		return p.unlessGranted(m, req, a)
	case m.strict && req.action != "":
		return m.says(Asks, "asks about everything, whatever is allowed")
	}
	v := p.byMode(m, req)
	if a.Decision == antigravity.AutoApprove && v.Outcome != Runs && !m.strict {
		v = a.says(Runs, "answers "+a.Decision)
	}
	v = p.allows(req).decide(Runs, req, v)
	if a.Decision == antigravity.ForceAsk && !m.proceed {
		v = a.says(Asks, "answers "+a.Decision)
	}
	return p.stops(Ask, req).decide(Asks, req, v)
}

func (p *Policy) unlessGranted(m mode, req *request, a Answer) Verdict {
	switch {
	case !m.isReview():
		return a.says(Unknown, "answers "+a.Decision+", which has not been tried with "+m.name)
	case p.stops(Ask, req).level > no:
		return a.says(Unknown, "answers "+a.Decision+", which has not been tried beside an ask rule")
	case a.NamesGrants:
		return a.says(Unknown, "answers "+a.Decision+" with permissionOverrides, which are then checked in place of the call")
	case req.line != nil && req.line.onlySubstitutes && p.allows(req).level == no && p.bestFor(Allow, req, req.resources[0]).level > no:
		return a.says(Unknown, "answers "+a.Decision+", under which an allowed command has been seen to carry "+substitution)
	}
	v := a.says(Refused, "answers "+a.Decision+", and no allow rule covers the call")
	if plain := p.byMode(m, req); req.action == readAction && req.area == inWorkspace {
		v = plain
	} else if plain.Outcome != Asks {
		v = a.says(Unknown, "answers "+a.Decision+", and it is not known whether such a call counts as granted")
	}
	return p.allows(req).decide(Runs, req, v)
}

func (p *Policy) partsOf(req *request) (parts []Part) {
	if len(req.resources) < 2 || !slices.ContainsFunc(p.Rules, func(r *Rule) bool { return r.Name == commandAction }) {
		return nil
	}
	for _, res := range req.resources {
		var best match
		for _, list := range Lists {
			if best.level == no {
				best = p.bestFor(list, req, res)
			}
		}
		parts = append(parts, Part{shown(res.text), best.rule, best.level == possible})
	}
	return parts
}

// notes name what a user would expect to have changed the verdict.
func (p *Policy) notes(v Verdict, req *request, answers []Answer) (notes []string) {
	for _, a := range answers {
		switch {
		case a.Decision == antigravity.Allow && v.Outcome != Runs:
			notes = append(notes, `a hook's "allow" grants nothing`)
		case a.Decision == antigravity.Ask && v.Outcome == Runs:
			notes = append(notes, `a hook's "ask" adds no prompt; "force_ask" does, except under always-proceed`)
		case a.Decision == antigravity.ForceAsk && v.Outcome == Runs:
			notes = append(notes, `a hook's "force_ask" has no effect under always-proceed`)
		}
	}
	if req.line != nil && req.line.exact != "" && v.Outcome == Asks && v.By == ByMode {
		notes = append(notes, "with "+req.line.exact+", only a rule for the whole line can allow a command")
	}
	if i := slices.IndexFunc(p.Rules, func(r *Rule) bool { return r.Dropped() && r.List == Deny }); i >= 0 && v.Outcome != Refused {
		notes = append(notes, "Antigravity drops "+p.Rules[i].String()+", which it cannot read")
	}
	slices.Sort(notes)
	return slices.Compact(notes)
}
