package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/sandbox"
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
	Outcome       string           `json:"outcome"`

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

func newSimulation(in contract.Input, target *antigravity.Target) *simulation {
	return &simulation{
		Version: 1, Event: in.Event.Name, Tool: in.Tool, Warnings: doubtsAbout(in, target),
		Handlers: []simulatedRun{}, Skipped: []skippedHandler{}, input: in,
	}
}

func placeOfHandler(dir string, h contract.Handler) handlerPlace {
	line := strings.Count(h.File.Text[:h.Command.Span.Start], "\n") + 1
	return handlerPlace{disk.Display(dir, h.File.Path), line, h.Hook.Name, h.File.MaskedLike(h.Command.Text)}
}

// choose returns the handlers that fire, and notes why each other handler of the event does not.
func (s *simulation) choose(dir string, files []*session.Result, only string) (firing []contract.Handler, err error) {
	var names []string
	unloaded := false
	for _, r := range files {
		hooks, verdicts := r.File.Hooks(), r.Loaded.HookVerdicts(r.File)
		if r.Loaded.Stopped() {
			place := handlerPlace{Path: disk.Display(dir, r.File.Path), Line: 1}
			s.Skipped, unloaded = append(s.Skipped, skippedHandler{place, "Antigravity does not load this file: " + r.Loaded.Reason}), true
			continue
		}
		for _, hook := range hooks.Named {
			names = append(names, hook.Name)
		}
		for _, handler := range hooks.Handlers {
			h := contract.Handler{Handler: handler, File: r.File}
			if h.Event != s.input.Event || only != "" && h.Hook.Name != only {
				continue
			}
			switch v := verdicts[h.Hook]; {
			case v.Stopped():
				s.Skipped = append(s.Skipped, skippedHandler{placeOfHandler(dir, h), v.Reason})
			case !h.Fires(s.input.Event, s.input.Tool):
				s.Skipped = append(s.Skipped, skippedHandler{placeOfHandler(dir, h), "the matcher " + text.Quote(h.Matcher.Node.Text) + " does not match"})
			default:
				firing = append(firing, h)
			}
		}
	}
	if only != "" && !slices.Contains(names, only) && !unloaded {
		nearest, _ := text.Nearest(only, names)
		return nil, fmt.Errorf("--hook: no hook is named %s%s", text.Quote(only), suggestion(nearest))
	}
	return firing, nil
}

// play runs the rounds. The handlers of each workspace share a view, which lasts from round to round.
func (s *simulation) play(ctx context.Context, dir string, handlers []contract.Handler, f *simulateFlags) error {
	views := map[string]contract.View{}
	for _, h := range handlers {
		if _, open := views[h.File.Workspace]; open {
			continue
		}
		box, err := sandbox.New(ctx, sandbox.Options{Workspace: h.File.Workspace, NoSandbox: f.noSandbox})
		if err != nil {
			return err
		}
		defer box.Close()
		view, err := box.Session(ctx)
		if err != nil {
			return err
		}
		views[h.File.Workspace], s.Isolation = contract.View{Box: box, Session: view}, box.Describe()
	}
	for n := range f.rounds {
		var runs []*contract.Run
		for _, h := range handlers {
			view := views[h.File.Workspace]
			req, err := view.Prepare(ctx, s.input.Round(n))
			if err != nil {
				return err
			}
			run, err := view.Fire(ctx, h, req)
			if err != nil {
				return err
			}
			runs, s.Stdin = append(runs, run), text.Mask(string(req.Stdin))
		}
		if chain := contract.Combine(s.input.Event, s.input.Version, runs); n+1 < f.rounds {
			s.EarlierRounds = append(s.EarlierRounds, chain.Decision)
		} else {
			s.conclude(dir, chain)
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

func (s *simulation) print(w io.Writer, p output.Palette) error {
	var out strings.Builder
	fmt.Fprintln(&out, p.Bold(text.Printable(strings.TrimSpace(s.Event+" "+s.Tool))))
	for _, warning := range s.Warnings {
		fmt.Fprintln(&out, p.Yellow("warning: ")+warning)
	}
	if len(s.EarlierRounds) > 0 {
		fmt.Fprintf(&out, "earlier rounds: %s\nround %d:\n", strings.Join(s.EarlierRounds, ", "), len(s.EarlierRounds)+1)
	}
	for _, run := range s.Handlers {
		verdict := map[string]string{"ok": p.Green(run.Decision), "broken": p.Red("broken"), "blocked": p.Yellow("not checked")}[run.Status]
		fmt.Fprintf(&out, "\n%s: %s\n", run.heading(), verdict)
		printStream(&out, p.Dim("stdout:"), run.Stdout)
		printStream(&out, p.Dim("stderr:"), run.Stderr)
		for _, problem := range run.Problems {
			fmt.Fprintln(&out, "  "+text.Printable(problem))
		}
	}
	for _, skipped := range s.Skipped {
		fmt.Fprintf(&out, "\n%s\n", p.Dim(skipped.heading()+": not run: "+text.Printable(skipped.Why)))
	}
	fmt.Fprintf(&out, "\n%s %s\n", p.Bold("outcome:"), text.Printable(s.Outcome))
	if s.Isolation != "" {
		fmt.Fprintln(&out, p.Dim("isolation: "+s.Isolation))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (h handlerPlace) heading() string {
	if h.Command == "" {
		return text.Printable(h.Path)
	}
	return text.Printable(fmt.Sprintf("%s:%d: %s (%s)", h.Path, h.Line, cmp.Or(h.Hook, `""`), text.Shorten(h.Command, 60)))
}

func printStream(out io.Writer, label, stream string) {
	const mostLines, longestLine = 30, 400
	if stream = strings.TrimSpace(stream); stream == "" {
		return
	}
	lines := strings.Split(stream, "\n")
	if cut := len(lines) - mostLines; cut > 0 {
		lines = slices.Replace(lines, mostLines/2, mostLines/2+cut, "… "+text.Count(cut, "more line"))
	}
	for _, line := range lines {
		fmt.Fprintf(out, "  %s %s\n", label, text.Printable(text.Shorten(strings.TrimSuffix(line, "\r"), longestLine)))
		label = strings.Repeat(" ", len("stdout:"))
	}
}
