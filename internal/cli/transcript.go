package cli

import "github.com/spf13/cobra"

func (a *app) transcriptCommand() *cobra.Command { return nil }
