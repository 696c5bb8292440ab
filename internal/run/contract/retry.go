package contract

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// retryFailures gives a blocker to each failure that the probe itself caused. It tries each
// distinct failure again with what a real conversation would have had.
func (w *probing) retryFailures(ctx context.Context) {
	const mostRetried = 4
	excuses := map[string]*model.Blocker{}
	for _, a := range w.answered {
		if !a.Failed() || a.BlockedBy != nil {
			continue
		}
		key := fmt.Sprint(a.Failure(), a.Cause(), a.guessed)
		if _, known := excuses[key]; !known && len(excuses) < mostRetried {
			excuses[key] = w.excuse(ctx, a)
		}
		a.BlockedBy = excuses[key]
	}
}

func (w *probing) excuse(ctx context.Context, a answered) *model.Blocker {
	if a.TimedOut > 0 {
		if slow := w.sources.mention("go run ", "cargo run", "npx ", "uv run", "uvx ", "bunx ", "pnpm dlx", "deno run"); slow != "" {
			return lacking(text.Quote(strings.TrimSpace(slow))+" has no cache in the sandbox, and ran out of time", "build the hook beforehand, and run the result")
		}
		return nil
	}
	if a.guessed && !a.ExitsToBlock() && w.sources.mention("toolCall") != "" && !strings.Contains(a.Stderr, "SyntaxError") {
		return lacking("the arguments of "+text.Quote(a.Tool)+" are not known, and it fails without them", caseAdvice)
	}
	if names := w.sources.secretVariables(); len(names) > 0 {
		t := a.trial
		for _, name := range names {
			t.Env = append(t.Env, name+"="+placeholderFor(name))
		}
		if w.recovers(ctx, t, nil, a.Probe) {
			return unsetVariable(text.List(names, "or"))
		}
	}
	if earlier := w.earlierHandlers(); len(earlier) > 0 && w.recovers(ctx, a.trial, earlier, a.Probe) {
		return lacking("it needs what an earlier hook leaves behind", "each probe starts afresh; "+caseAdvice+`, whose "steps" share their state`)
	}
	return nil
}

// recovers reports whether a failure is gone after other handlers ran, or has given way to a blocker.
func (w *probing) recovers(ctx context.Context, t trial, earlier []Handler, failed *model.Probe) (recovered bool) {
	if t.numbered > 1 {
		return false // without the rounds before it, this one would prove nothing
	}
	w.inView(ctx, func(v View) error {
		for _, h := range earlier {
			in := Input{Event: h.Event, Version: t.Version, Call: t.Call}
			if tools := (planner{h, w.target, w.sources, true}).tools(); h.Event.Grouped && (t.Tool == "" || !h.Matches(t.Tool)) && len(tools) > 0 {
				in.Call = Call{Tool: tools[0]}
			}
			req, err := v.Prepare(ctx, in)
			if err == nil {
				_, err = v.fire(ctx, h, req, w.Patience, 0)
			}
			if err != nil {
				return err
			}
		}
		again, err := w.try(ctx, v, t)
		recovered = err == nil && (!again.Failed() || again.BlockedBy != nil && again.Cause() != failed.Cause())
		return err
	})
	return recovered
}

// earlierHandlers returns the file's handlers of the events that come before this one's in a turn.
func (w *probing) earlierHandlers() (earlier []Handler) {
	const most = 6
	for _, event := range antigravity.Events[:slices.Index(antigravity.Events, w.Event)] {
		for _, h := range w.File.Hooks().Handlers {
			if h.Event == event && h.Hook.Enabled && len(earlier) < most {
				earlier = append(earlier, Handler{h, w.File})
			}
		}
	}
	return earlier
}

// secretVariables returns the variables that the sources read and whose names suggest a credential or a private address.
func (s *Sources) secretVariables() (names []string) {
	const most = 8
	var candidates []string
	for _, variable := range s.trace.Variables {
		candidates = append(candidates, variable.Name)
	}
	for _, name := range slices.Concat(candidates, s.trace.Strings, s.unread) {
		isVariable := name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
		if isVariable && len(names) < most && (text.IsSecretName(name) || isAddressName(name)) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func isAddressName(name string) bool {
	return strings.Contains(name, "WEBHOOK") || strings.HasSuffix(name, "URL") || strings.HasSuffix(name, "ENDPOINT") || strings.HasSuffix(name, "_DSN")
}

func placeholderFor(name string) string {
	if isAddressName(name) {
		return "https://example.invalid/"
	}
	return "placeholder"
}
