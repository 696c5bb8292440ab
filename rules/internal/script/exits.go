package script

import (
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// What a script says before it exits tells an objection from a complaint about its own set-up.
var (
	objects = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)block|"decision"|den(y|ied)|reject|refus|violat|forbid|not allowed|must |fix |before (you|stopp|finish|proceed|continu)|(tests?|lint|checks?|build|verification|validation) (are |is |has |have )?fail`)
	})
	complains = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)usage|unknown (option|arg|event|command|mode)|not (found|installed)|must be set|is required`)
	})
)

func checkExits(t *traced) {
	for _, exit := range t.Exits {
		subject := fmt.Sprintf("the script exits with status %d to block, but ", exit.Status)
		switch {
		case !t.meansToBlock(exit) || t.servesGuard(exit):
		case t.Event == antigravity.PreToolUse:
			if !exit.Reaches && !t.MayFail && !t.Incomplete && !t.answers(antigravity.Deny, antigravity.ForceAsk, antigravity.Ask) && exit.Path != t.Command.Path {
				t.report(exit.Site, "exit", lint.Finding{
					Message: subject + "its command hides that, so the call goes on",
					Help:    `print {"decision": "deny", "reason": "..."}, or let the command keep the status`,
				})
			}
		case exit.Reaches:
			t.report(exit.Site, "exit", lint.Finding{
				Message: subject + "on " + t.Event.Name + " that is only logged", Help: howToBlock(t.Event),
				Probed: t.probedAs("contract-crash", fmt.Sprintf("status %d", exit.Status)),
			})
		}
	}
}

// meansToBlock tells an objection from an ordinary error.
func (t *traced) meansToBlock(exit *model.ExitStatus) bool {
	switch {
	case complains().MatchString(exit.Said):
		return false
	case exit.Status == model.BlockingExit:
		return true
	case isCheck(exit.After): // in a shell, what follows "npm test ||" counts as a handler of errors
		return !exit.OnError || exit.InShell || objects().MatchString(exit.Said)
	}
	return !exit.OnError && (objects().MatchString(exit.Said) || exit.Said != "" && t.countsStops())
}

// isCheck reports whether a command runs tests or a linter.
func isCheck(words []string) bool {
	const checks = "test lint check typecheck vet clippy analyze pytest jest vitest eslint tsc mypy pyright flake8 pylint shellcheck golangci-lint"
	return slices.ContainsFunc(words[:min(len(words), 4)], func(word string) bool { return text.Among(word, checks) })
}

// servesGuard reports whether an exit is there for a PreToolUse handler that runs the same script.
func (t *traced) servesGuard(exit *model.ExitStatus) bool {
	return t.Event != antigravity.PreToolUse && slices.ContainsFunc(t.others(), func(o *model.Trace) bool {
		return o.Event == antigravity.PreToolUse && slices.ContainsFunc(o.Exits, func(e *model.ExitStatus) bool { return e.Site == exit.Site })
	})
}

func howToBlock(event *antigravity.Event) string {
	switch event {
	case antigravity.Stop:
		return `print {"decision": "continue", "reason": "..."} and exit with 0 to send the agent back`
	case antigravity.PostToolUse:
		return `a PostToolUse hook cannot block: check before the call with PreToolUse and "deny", or at the end with Stop and "continue"`
	case antigravity.SessionStart:
		return `a SessionStart hook cannot block: tell the model with "injectSteps"`
	}
	return `print {"terminationBehavior": "terminate"} and exit with 0 to end the turn`
}

// countsStops reports whether the script guards against a loop, which shows that it means to send the agent back.
func (t *traced) countsStops() bool {
	return t.Event == antigravity.Stop && !t.loops() && (t.Reads("executionNum") || t.deadFlag() != nil)
}
