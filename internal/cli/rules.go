package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/commonmark"
	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/rules"
)

func (a *app) rulesCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "List the rules",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if format == "json" {
				return output.JSON(a.stdout, struct {
					Version int          `json:"version"`
					Rules   []rules.Rule `json:"rules"`
				}{1, rules.List()})
			}
			return a.listRules()
		},
	}
	formatFlag(cmd, &format, "json")
	return cmd
}

func (a *app) listRules() error {
	list, p, width := rules.List(), a.palette(), 0
	for _, r := range list {
		width = max(width, len(r.Name))
	}
	var out strings.Builder
	for _, r := range list {
		fmt.Fprintf(&out, "%-*s  %s  %s\n", width, r.Name, p.Severity(r.Severity, fmt.Sprintf("%-7s", r.Severity)), r.Summary)
	}
	_, err := io.WriteString(a.stdout, out.String())
	return err
}

func (a *app) printRulePage(page string) error {
	var out strings.Builder
	p, blocks := a.palette(), commonmark.BlocksOf(page, text.Span{End: len(page)})
	for at := 0; at < len(page); at = text.NextLine(page, at) {
		span := text.LineAt(page, at)
		line := span.In(page)
		if code, _ := blocks.CodeAt(at); code.Fenced && (at < code.Content.Start || at >= code.Content.End) {
			line = p.Dim(line)
		} else if slices.ContainsFunc(blocks.Headings, func(h commonmark.Heading) bool { return h.Line == span }) {
			line = p.Bold(line)
		}
		out.WriteString(line + "\n")
	}
	_, err := io.WriteString(a.stdout, out.String())
	return err
}
