package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/run/transcript"
)

func (a *app) transcriptCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "transcript FILE",
		Short: "Summarize a recorded run: tools, outcomes, skills, subagents and tokens",
		Long: "Summarize an Antigravity transcript or a Claude Code session: tools and their outcomes, denials, skills,\n" +
			"subagents and tokens. FILE may be \"latest\", for the newest run in your Antigravity folders.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New(`transcript takes one file, or "latest"`)
			}
			return a.summarizeRun(cmd.Context(), args[0], format)
		},
	}
	formatFlag(cmd, &format, "json")
	return cmd
}

// readRun reads a log, or for "latest" the user's newest.
func (a *app) readRun(ctx context.Context, path string) (run *transcript.Run, err error) {
	if path == "latest" {
		if path, err = transcript.Latest(ctx, a.home); err != nil {
			return nil, err
		}
	}
	return transcript.ReadFile(ctx, path)
}

func (a *app) summarizeRun(ctx context.Context, path, format string) error {
	run, err := a.readRun(ctx, path)
	if err != nil {
		return err
	}
	if format == "json" {
		return output.JSON(a.stdout, run.Summary())
	}
	page := summaryPage{page{palette: a.palette()}}
	page.write(run.Summary())
	_, err = io.WriteString(a.stdout, page.out.String())
	return err
}

// summaryPage lays out a run's summary.
type summaryPage struct{ page }

func (p *summaryPage) write(s *transcript.Summary) {
	product := "Antigravity"
	if s.Format == transcript.ClaudeCode {
		product = "Claude Code"
	}
	p.line(fmt.Sprintf("%s: %s, %s", text.Printable(s.Path), product, extent(s.Activity)))
	p.section("Tools", toolLines(s.Activity))
	var denials []string
	for _, denial := range s.Denials {
		denials = append(denials, denial.Place+": "+denial.Call, "  "+denial.Reason)
	}
	p.section("Denied", denials)
	p.section("Skills", s.Skills)
	p.section("Subagents", subagentLines(s.Subagents))
	p.section("Tokens", tokenLines(s))
	notes := s.Notes
	for _, gap := range s.Gaps {
		notes = append(notes, gap.String())
	}
	if s.CutCalls > 0 {
		notes = append(notes, text.Count(s.CutCalls, "call")+" with an argument that the log cuts short")
	}
	p.section("Notes", notes)
}

func extent(act transcript.Activity) string {
	return text.Count(act.Steps, "step") + ", " + text.Count(act.ToolCalls, "tool call")
}

func toolLines(act transcript.Activity) []string {
	tools := slices.SortedFunc(maps.Keys(act.Tools), func(a, b string) int { return cmp.Or(act.Tools[b]-act.Tools[a], cmp.Compare(a, b)) })
	var rows [][]string
	for _, tool := range tools {
		rows = append(rows, []string{tool, text.Number(act.Tools[tool])})
	}
	lines := alignColumns(rows)
	for i, tool := range tools {
		var outcomes []string
		for _, outcome := range transcript.Outcomes() {
			if n := act.Outcomes[tool][outcome]; n > 0 {
				outcomes = append(outcomes, text.Number(n)+" "+string(outcome))
			}
		}
		lines[i] += "  " + strings.Join(outcomes, ", ")
	}
	return lines
}

func subagentLines(subagents []transcript.SubagentSummary) []string {
	var lines []string
	for _, sub := range subagents {
		if sub.Missing {
			lines = append(lines, sub.Name+": no log")
			continue
		}
		lines = append(lines, sub.Name+": "+extent(sub.Activity))
		for _, line := range toolLines(sub.Activity) {
			lines = append(lines, "  "+line)
		}
		if len(sub.Skills) > 0 {
			lines = append(lines, "  skills: "+strings.Join(sub.Skills, ", "))
		}
	}
	return lines
}

func tokenLines(s *transcript.Summary) []string {
	if s.Tokens == nil {
		return []string{"the log has no counts"}
	}
	rows := [][]string{{"", "input", "output", "cache read", "cache write"}, tokenRow("main agent", s.MainTokens)}
	for _, sub := range s.Subagents {
		label := sub.Name
		if sub.Missing && sub.Tokens != nil {
			label += ", last call only"
		}
		rows = append(rows, tokenRow(label, sub.Tokens))
	}
	if len(s.Subagents) > 0 {
		rows = append(rows, tokenRow("total", s.Tokens))
	}
	lines := alignColumns(rows)
	if s.TokensPartial {
		lines = append(lines, "some model calls have no counts on record, so the real figures may be higher")
	}
	return lines
}

func tokenRow(label string, t *transcript.Tokens) []string {
	if t == nil {
		return []string{label, "?", "?", "?", "?"}
	}
	return []string{label, text.Number(int(t.Input)), text.Number(int(t.Output)), text.Number(int(t.CacheRead)), text.Number(int(t.CacheWrite))}
}
