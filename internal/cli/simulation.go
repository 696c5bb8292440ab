package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/verdict"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// simulation is the output of simulate. All but EarlierRounds is of the last round.
type simulation struct {
	Version       int              `json:"version"`
	Event         string           `json:"event"`
	Tool          string           `json:"tool,omitempty"`
	Isolation     string           `json:"isolation,omitempty"`
	Warnings      []string         `json:"warnings"`
	Stdin         string           `json:"stdin,omitempty"`
	EarlierRounds []string         `json:"earlierRounds,omitempty"` // their decisions
	Handlers      []simulatedRun   `json:"handlers"`
	Skipped       []skippedHandler `json:"skipped"`
	Decision      string           `json:"decision,omitempty"`
	Reason        string           `json:"reason,omitempty"`
	Outcome       string           `json:"outcome"` // of the hooks alone
	Verdict       *verdict.Report  `json:"verdict,omitempty"`

	input  contract.Input
	status exitStatus
}

type handlerPlace struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Hook    string `json:"hook,omitempty"`
	Command string `json:"command,omitempty"`
}

type simulatedRun struct {
	handlerPlace
	Status   string   `json:"status"` // "ok", "broken" or "blocked"
	Exit     int      `json:"exit"`
	Stdout   string   `json:"stdout"`
	Stderr   string   `json:"stderr"`
	Decision string   `json:"decision"`
	Reason   string   `json:"reason,omitempty"`
	Problems []string `json:"problems"`
}

type skippedHandler struct {
	handlerPlace
	Why string `json:"why"`
}

func newSimulation(in contract.Input, setup *simulatedSetup) *simulation {
	return &simulation{
		Version: 1, Event: in.Event.Name, Tool: in.Tool, Warnings: doubtsAbout(in, setup.target),
		Handlers: []simulatedRun{}, Skipped: setup.skipped, input: in,
	}
}

func placeOfHandler(dir string, h contract.Handler) handlerPlace {
	line := strings.Count(h.File.Text[:h.Command.Span.Start], "\n") + 1
	return handlerPlace{disk.Display(dir, h.File.Path), line, h.Hook.Name, h.File.MaskedLike(h.Command.Text)}
}

// play fires the event once for each round, and keeps what came of the last.
func (s *simulation) play(ctx context.Context, dir string, trial *verdict.Trial, rounds int) error {
	for n := range rounds {
		attempt, err := trial.Try(ctx, s.input.Round(n))
		if err != nil {
			return err
		}
		if s.input.Event == antigravity.PreToolUse {
			s.Verdict = verdict.ReportOf(attempt.Verdict, dir)
		}
		switch {
		case attempt.Unavailable != nil:
			s.Outcome, s.status = "hooks not run: "+attempt.Unavailable.Error(), exitBlocked
			return nil
		case n+1 < rounds:
			s.EarlierRounds = append(s.EarlierRounds, attempt.Chain.Decision)
		default:
			s.Stdin, s.Isolation = text.Mask(string(attempt.Stdin)), trial.Isolation()
			s.conclude(dir, attempt.Chain)
		}
	}
	return nil
}

func (s *simulation) conclude(dir string, chain *contract.Chain) {
	terms := s.input.Event.Contract(s.input.Version)
	for _, run := range chain.Runs {
		s.Handlers = append(s.Handlers, describeRun(dir, run, terms))
	}
	s.Decision, s.Reason, s.Outcome = chain.Decision, text.Mask(chain.Reason), chainOutcome(chain, s.input.Event, terms)
	if broken := chain.Broken(); broken != nil {
		consequence := terms.Failure
		if fault := broken.Reply.Broken(); fault != nil {
			consequence = fault.Consequence.Text
		}
		// Elsewhere, a broken hook leaves the decisions of the others standing.
		if s.status = exitFindings; s.input.Event == antigravity.PreToolUse || chain.Decider == nil || chain.Decider.Broken() != "" {
			s.Outcome = fmt.Sprintf("%s is broken, so %s", text.Quote(broken.Handler.Hook.Name), consequence)
		}
	} else if blocked := chain.Blocked(); blocked != nil {
		s.status, s.Outcome = exitBlocked, "unknown, since "+text.Quote(blocked.Handler.Hook.Name)+" could not be checked here"
	}
}

func describeRun(dir string, run *contract.Run, terms antigravity.Contract) simulatedRun {
	r := simulatedRun{
		handlerPlace: placeOfHandler(dir, run.Handler), Status: "ok", Exit: run.Exit, Problems: []string{},
		Stdout: text.Mask(run.Stdout), Stderr: text.Mask(run.Stderr), Decision: run.Reply.Decision, Reason: text.Mask(run.Reply.Reason),
	}
	if run.Blocked() {
		r.Status, r.Problems = "blocked", []string{"could not check: " + run.BlockedBy.Cause}
		return r
	}
	if run.Broken() != "" {
		r.Status = "broken"
	}
	if run.Failed() {
		r.Problems = append(r.Problems, "it "+run.Failure()+", so "+terms.Failure)
	}
	for _, fault := range run.Reply.Faults {
		r.Problems = append(r.Problems, fault.Consequence.After("it "+fault.Fact)+"; "+fault.Help)
	}
	if run.BlockedBy != nil {
		r.Problems = append(r.Problems, "it may answer otherwise under Antigravity: "+run.BlockedBy.Cause)
	}
	return r
}

// chainOutcome says what Antigravity does with the valid replies of a chain.
func chainOutcome(chain *contract.Chain, event *antigravity.Event, terms antigravity.Contract) string {
	outcome := "no hook gives a decision, so " + terms.Silence
	if len(chain.Runs) == 0 {
		outcome = "no hook fires, so " + terms.Silence
	} else if event != antigravity.PreToolUse {
		outcome = terms.Silence
	}
	for _, choice := range terms.Decisions {
		if choice.Value == chain.Decision && choice.Value != antigravity.LetStop {
			outcome = choice.Value + ". " + strings.TrimSuffix(strings.ReplaceAll(choice.Doc, "`reason`", "the reason "+text.Quote(chain.Reason)), ".")
		}
	}
	for _, run := range chain.Runs {
		for _, step := range run.Reply.Steps {
			outcome += "; the " + step.Kind + " " + text.Quote(step.Text) + " is injected"
		}
		if changed := slices.Sorted(maps.Keys(run.Reply.Overwrite)); len(changed) > 0 && chain.Decision != antigravity.Deny {
			outcome += "; " + text.Quote(run.Handler.Hook.Name) + " overwrites " + text.QuoteList(changed, "and")
		}
	}
	return outcome
}
