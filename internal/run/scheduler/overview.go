package scheduler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
)

// Overview says how all the hooks and hook cases of a session stand. It is the one place that decides
// whether hooks may be called checked, for the command line and the editor alike.
type Overview struct {
	Handlers, Cases   int // that ran and were valid
	Failed, Unchecked []Problem
	OtherCases        int // of other kinds, which have not run
}

// Problem is a handler, a hook case or a whole file that failed or was not checked.
type Problem struct {
	File  *model.File
	Span  text.Span // where to look
	Name  string    // `hook "guard"`, `case "denies rm"`, or the kind of file
	Cause string    // a clause, safe to print
}

// IsWaiting reports whether all that it lacks is a run.
func (p Problem) IsWaiting() bool { return p.Cause == notRun }

// Checked reports whether there was something to run, and all of it ran and was valid.
func (o Overview) Checked() bool {
	return o.Handlers+o.Cases > 0 && len(o.Failed)+len(o.Unchecked) == 0
}

// String is one line, such as "Hooks: 1 failed, 2 not checked, 4 passed".
func (o Overview) String() string {
	var parts []string
	add := func(n int, words string) {
		if n > 0 {
			parts = append(parts, words)
		}
	}
	line := "No enabled hook or hook case to run"
	if o.Checked() {
		add(o.Handlers, text.Count(o.Handlers, "handler"))
		add(o.Cases, text.Count(o.Cases, "hook case"))
		line = "Hooks checked: " + text.List(parts, "and") + " passed"
	} else if len(o.Failed)+len(o.Unchecked) > 0 {
		add(len(o.Failed), fmt.Sprint(len(o.Failed), " failed"))
		add(len(o.Unchecked), fmt.Sprint(len(o.Unchecked), " not checked"))
		add(o.Handlers+o.Cases, fmt.Sprint(o.Handlers+o.Cases, " passed"))
		line = "Hooks: " + strings.Join(parts, ", ")
	}
	if o.OtherCases > 0 {
		line += "; " + text.Count(o.OtherCases, "other case") + " not run (use aglint test)"
	}
	return line
}

const notRun = "it has not run since it last changed"

// Overview runs nothing and reads no file.
func (v *Scheduler) Overview() Overview {
	results := v.session.Results()
	v.mu.Lock()
	defer v.mu.Unlock()
	var o Overview
	for _, r := range results {
		switch r.File.Kind {
		case model.KindHooks:
			v.addHooks(&o, r)
		case model.KindCases:
			v.addCases(&o, r)
		}
	}
	return o
}

func (v *Scheduler) addHooks(o *Overview, r *session.Result) {
	if r.Loaded.Chosen {
		return // the user turned it off
	}
	handlers := r.Handlers()
	addNeverRun(o, r, handlers)
	for _, h := range handlers {
		p := Problem{File: r.File, Span: h.Command.Inner(), Name: "hook " + text.Quote(h.Hook.Name)}
		var result *model.HandlerResult
		if s := v.find(r.File, h.Command.Span); s != nil && !s.interrupted {
			result = s.probing
		}
		if p.Cause = v.failure(r, h, result); p.Cause != "" {
			o.Failed = append(o.Failed, p)
		} else if p.Cause = gap(result); p.Cause != "" {
			o.Unchecked = append(o.Unchecked, p)
		} else {
			o.Handlers++
		}
	}
}

// addNeverRun notes a file with hooks that no probe reaches, since Antigravity does not run them as they are written.
func addNeverRun(o *Overview, r *session.Result, handlers []*model.Handler) {
	p := Problem{File: r.File, Name: "hooks.json"}
	hooks := r.File.Hooks()
	outside := firstFinding(r, func(f *lint.Finding) bool {
		return f.Severity == lint.Error && !slices.ContainsFunc(handlers, func(h *model.Handler) bool { return h.Node.Span.Covers(f.Span) })
	})
	switch {
	case outside != nil:
		p.Span, p.Cause = outside.Span, outside.Message
		o.Failed = append(o.Failed, p)
	case r.Loaded.Stopped() || hooks == nil:
		p.Cause = text.Printable("Antigravity does not load it: " + r.Loaded.Reason)
		o.Unchecked = append(o.Unchecked, p)
	default:
		for _, list := range hooks.Events {
			if list.Hook.Enabled && (list.Event == nil || len(list.Misnested) > 0) {
				p.Span, p.Name, p.Cause = list.Node.Key.Inner(), "hook "+text.Quote(list.Hook.Name), "aglint cannot tell when it runs"
				o.Unchecked = append(o.Unchecked, p)
			}
		}
	}
}

func firstFinding(r *session.Result, wanted func(*lint.Finding) bool) *lint.Finding {
	for i := 0; r != nil && i < len(r.Findings); i++ {
		if wanted(&r.Findings[i]) {
			return &r.Findings[i]
		}
	}
	return nil
}

// failure says what is wrong with a handler, or is "". A broken answer or a blind guard counts even when its finding is hidden.
func (v *Scheduler) failure(r *session.Result, h *model.Handler, result *model.HandlerResult) string {
	found := firstFinding(r, func(f *lint.Finding) bool {
		// After "|| true", a script that cannot start is only a warning, and every probe passes.
		isAboutRunning := strings.HasPrefix(f.Rule, "contract-") || strings.HasPrefix(f.Rule, "hook-script-") || f.Rule == "hook-variable-unset"
		return h.Node.Span.Covers(f.Span) && (f.Severity == lint.Error || f.Severity == lint.Warning && isAboutRunning || f.Rule == "contract-guard-denies-all")
	})
	for _, script := range (contract.Handler{Handler: h, File: r.File}).Trace().Files {
		if found == nil {
			found = firstFinding(v.session.Result(script), isFault)
		}
	}
	if found != nil {
		return found.Message
	}
	if result != nil && slices.ContainsFunc(result.Blind, func(c model.Comparison) bool { return !c.OldNames }) {
		return "the hook reads another tool's payload"
	}
	for i := 0; result != nil && i < len(result.Probes); i++ {
		if probe := result.Probes[i]; probe.Broken() != "" && !probe.Blocked() {
			return text.Mask("the hook " + probe.Broken())
		}
	}
	return ""
}

// isFault is true of a script's warnings too, since reading finds faults on branches that no probe reaches.
// A search of the whole payload is the exception: such a guard works, and only denies too much.
func isFault(f *lint.Finding) bool {
	return f.Severity >= lint.Warning && f.Rule != "script-match-whole-payload"
}

// gap says why a handler's probes prove too little, or is "".
func gap(result *model.HandlerResult) string {
	switch {
	case result == nil:
		return notRun
	case len(result.Hindered()) > 0:
		return text.Mask(result.Hindered()[0].BlockedBy.Cause)
	case result.PwshFor != "":
		return "it ran only with pwsh in place of " + result.PwshFor
	case result.Skipped > 0:
		return "there was no time for all its probes"
	case len(result.Probes) == 0:
		return contract.Summary(result)
	}
	return ""
}

func (v *Scheduler) addCases(o *Overview, r *session.Result) {
	if r.File.Err("") != nil {
		p := Problem{File: r.File, Name: "case file", Cause: "it has an error, so its cases cannot run"}
		if f := firstFinding(r, func(f *lint.Finding) bool { return f.Severity == lint.Error }); f != nil {
			p.Span = f.Span
		}
		o.Failed = append(o.Failed, p)
		return
	}
	for _, c := range r.File.Cases() {
		span := c.Node.Get("name").Inner()
		p := Problem{File: r.File, Span: span, Name: "case " + text.Quote(span.In(r.File.Text)), Cause: notRun}
		var runs []model.CaseRun
		if s := v.find(r.File, span); s != nil && !s.interrupted {
			runs = s.cases
		}
		ended := func(status model.CaseStatus) bool {
			i := slices.IndexFunc(runs, func(run model.CaseRun) bool { return run.Status == status })
			if i >= 0 {
				p.Cause = runs[i].Message
			}
			return i >= 0
		}
		switch {
		case ended(model.CaseFailed):
			o.Failed = append(o.Failed, p)
		case c.Kind != model.HookCase && len(runs) == 0:
			o.OtherCases++
		case ended(model.CaseBlocked) || len(runs) == 0:
			o.Unchecked = append(o.Unchecked, p)
		case c.Kind == model.HookCase:
			o.Cases++
		}
	}
}
