package cli

import "github.com/spf13/cobra"

func (a *app) simulateCommand() *cobra.Command { return nil }
