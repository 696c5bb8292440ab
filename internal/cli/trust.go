package cli

import "github.com/spf13/cobra"

func (a *app) trustCommand() *cobra.Command { return nil }
