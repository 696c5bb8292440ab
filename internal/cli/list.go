package cli

import (
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/cli/list"
)

func (a *app) listCommand() *cobra.Command {
	var flags loadFlags
	var format string
	cmd := &cobra.Command{
		Use:   "list [flags] [DIR]",
		Short: "Show what Antigravity will load from here, and what it will skip",
		Long: "Show what Antigravity will load in a session that starts in DIR, and what it will skip, with the reason.\n" +
			"Each hook comes with its events, and each schedule in plain English with its next run.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, results, err := a.loadFrom(cmd.Context(), flags, dirOf(args))
			if err != nil {
				return err
			}
			found := list.Build(results, a.loader(), time.Now())
			if format == "json" {
				return output.JSON(a.stdout, found)
			}
			_, err = io.WriteString(a.stdout, found.Text(a.palette()))
			return err
		},
	}
	flags.register(cmd)
	flags.registerGlobal(cmd)
	formatFlag(cmd, &format, "json")
	return cmd
}
