package cli

import (
	"errors"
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

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain RULE",
		Short: "Show a rule's page: what happens, a wrong and a right example, and the evidence",
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			var completions []cobra.Completion
			for _, r := range rules.List() {
				completions = append(completions, cobra.CompletionWithDesc(r.Name, r.Summary))
			}
			return completions, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("explain takes the name of one rule; aglint rules lists them")
			}
			return a.explain(args[0])
		},
	}
}

func (a *app) explain(name string) error {
	page, ok := rules.Explain(name)
	if !ok {
		return unknownRule(name)
	}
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

func unknownRule(name string) error {
	var names []string
	for _, r := range rules.List() {
		names = append(names, r.Name)
	}
	if nearest, _ := text.Nearest(name, names); nearest != "" {
		return fmt.Errorf("there is no rule named %s; did you mean %q?", text.Quote(name), nearest)
	}
	return fmt.Errorf("there is no rule named %s; aglint rules lists them", text.Quote(name))
}
