package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/run/trust"
)

func (a *app) trustCommand() *cobra.Command {
	var revoke, noSandbox bool
	cmd := &cobra.Command{
		Use:   "trust [flags] [DIR]",
		Short: "Let the language server run a folder's hooks",
		Long: "Let aglsp, the language server, run the hooks of DIR, or of the current folder, when you save in an editor.\n" +
			"Trust covers exactly that folder, and is kept in your configuration folder, outside the workspace.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := a.abs(dirOf(args))
			switch {
			case revoke && noSandbox:
				return errors.New("--revoke ends all trust in the folder; it cannot go with --no-sandbox")
			case revoke:
				return a.revokeTrust(dir)
			}
			return a.grantTrust(dir, noSandbox)
		},
	}
	cmd.Flags().BoolVar(&revoke, "revoke", false, "end the trust")
	cmd.Flags().BoolVar(&noSandbox, "no-sandbox", false, "run them even if this system has no sandbox")
	return cmd
}

func (a *app) grantTrust(dir string, noSandbox bool) error {
	record, err := trust.Grant(dir, noSandbox)
	if err != nil {
		return err
	}
	how := "in the sandbox."
	if noSandbox {
		how = "in the sandbox or, if this system has none, with full access to your files and the network."
	}
	_, err = fmt.Fprintf(a.stdout, "Trusted %s: aglsp may run its hooks, %s\n", text.Printable(record.Folder), how)
	return err
}

func (a *app) revokeTrust(dir string) error {
	record, wasTrusted, err := trust.Revoke(dir)
	if err != nil {
		return err
	}
	state := "was not trusted."
	if wasTrusted {
		state = "is no longer trusted."
	}
	_, err = fmt.Fprintln(a.stdout, text.Printable(record.Folder), state)
	return err
}
