package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/output"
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

func ruleNames() (names []string) {
	for _, rule := range rules.All() {
		names = append(names, rule.Name)
	}
	return names
}
