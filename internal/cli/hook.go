package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/cli/report"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

const (
	// stopPatience is well within the plugin's timeout, since what Antigravity does when a Stop hook times out is unknown.
	stopPatience   = 10 * time.Second
	maxStopPayload = 16 << 20
	// maxErrorsForAgent keeps a badly broken workspace from filling the model's context.
	maxErrorsForAgent = 20
)

// stopPayload is what the hook reads of a Stop event.
type stopPayload struct {
	HookEventName     string
	ToolCall          any
	WorkspacePaths    []string
	ExecutionNum      int
	TerminationReason string
}

type stopReply struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason,omitempty"`
}

var errNotStop = errors.New("this is not a Stop event; list the handler under \"Stop\"")

func (a *app) hookCommand() *cobra.Command {
	var flags loadFlags
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Act as a Stop hook that sends the agent back to fix errors",
		Long: "For Antigravity to run when the agent stops. Checks the agent's workspaces and, if they have errors, sends it\n" +
			"back with a list of them, at most once a turn. Whatever goes wrong, the agent is allowed to stop.\n" +
			"None of the workspace's programs is started.\n\n" +
			"To use it, add this to a hooks.json:  \"aglint\": {\"Stop\": [{\"command\": \"aglint hook\"}]}",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if isTerminal(a.stdin) {
				return errors.New("\"aglint hook\" is for Antigravity to run, with a payload on standard input; see aglint hook --help")
			}
			return a.answerStop(cmd.Context(), flags, stopPatience)
		},
	}
	flags.register(cmd)
	return cmd
}

func (a *app) answerStop(ctx context.Context, flags loadFlags, patience time.Duration) error {
	type outcome struct {
		reason string
		err    error
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	done := make(chan outcome, 1)
	go func() { // neither a read nor a walk of a dead mount can be interrupted
		reason, err := a.reasonToContinue(ctx, flags)
		done <- outcome{reason, err}
	}()
	var result outcome
	select {
	case result = <-done:
	case <-ctx.Done():
		result.err = fmt.Errorf("gave up after %v", patience)
	}

	if result.err != nil {
		fmt.Fprintln(a.stderr, "aglint hook: "+text.PrintableLines(result.err.Error()))
	}
	switch {
	case errors.Is(result.err, errNotStop):
		return nil // silence is the one reply that every event accepts
	case result.reason == "":
		return output.JSON(a.stdout, stopReply{Decision: "stop"})
	}
	return output.JSON(a.stdout, stopReply{Decision: "continue", Reason: result.reason})
}

// reasonToContinue returns "" to let the agent stop. A workspace that cannot be checked does not hide the others.
func (a *app) reasonToContinue(ctx context.Context, flags loadFlags) (string, error) {
	var payload stopPayload
	if err := json.NewDecoder(io.LimitReader(a.stdin, maxStopPayload)).Decode(&payload); err != nil {
		return "", fmt.Errorf("cannot read the payload: %w", err)
	}
	if payload.ToolCall != nil || payload.HookEventName != "" && payload.HookEventName != antigravity.Stop.Name {
		return "", errNotStop
	}
	if !payload.mayContinue() {
		return "", nil
	}
	var lines []string
	var failures []error
	seen := map[string]bool{} // one workspace may lie in another
	for _, workspace := range payload.WorkspacePaths {
		findings, err := a.workspaceErrors(ctx, flags, workspace)
		failures = append(failures, err)
		for _, f := range findings {
			if line := errorForAgent(f); !seen[line] {
				seen[line], lines = true, append(lines, line)
			}
		}
	}
	return instructionForAgent(lines), errors.Join(failures...)
}

// mayContinue is true at a turn's first stop, unless the user, an error, a budget or another hook ended it.
// It does not rely on continuationActive, which stayed false on CLI 1.5.14 to 1.5.18.
func (p *stopPayload) mayContinue() bool {
	reason := strings.ToUpper(p.TerminationReason)
	cutShort := strings.HasPrefix(reason, "MAX_") || slices.Contains([]string{"USER_CANCELED", "ERROR", "TERMINAL_CUSTOM_HOOK"}, reason)
	return p.ExecutionNum == 0 && !cutShort
}

// workspaceErrors returns findings with absolute paths, since the agent's folder is not known to be the workspace.
func (a *app) workspaceErrors(ctx context.Context, flags loadFlags, workspace string) ([]report.Finding, error) {
	if workspace == "" {
		return nil, nil
	}
	s, err := a.load(ctx, flags, []string{workspace})
	if err != nil {
		return nil, err
	}
	findings := report.New("", s.Results()).Findings
	return slices.DeleteFunc(findings, func(f report.Finding) bool {
		// Most of what is read from a script is a warning, though it can leave a guard that guards nothing.
		severity := lint.SeverityNamed(f.Severity)
		return severity != lint.Error && (severity != lint.Warning || !strings.HasPrefix(f.Rule, "script-"))
	}), nil
}

func errorForAgent(f report.Finding) string {
	line := text.Printable(fmt.Sprintf("%s:%d:%d: %s [%s]", f.Path, f.Start.Line, f.Start.Column, f.Message, f.Rule))
	if f.Help != "" {
		line += "\n  help: " + text.Printable(f.Help)
	} else if len(f.Fixes) > 0 {
		line += "\n  help: " + text.Printable(f.Fixes[0].Title)
	}
	return line
}

func instructionForAgent(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	shown := strings.Join(lines[:min(len(lines), maxErrorsForAgent)], "\n")
	if more := len(lines) - maxErrorsForAgent; more > 0 {
		shown += "\n... and " + text.Number(more) + " more"
	}
	return "aglint found " + text.Count(len(lines), "error") + " in Antigravity customization files:\n\n" + shown + "\n\n" +
		"Fix those in files that you wrote or changed, and run `aglint check` to confirm. Tell the user of any that remain. " +
		"`aglint explain RULE` describes a rule."
}
