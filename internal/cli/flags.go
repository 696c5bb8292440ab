package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/text"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	words   []string
	metavar string
}

func (c choice) String() string { return *c.value }

func (c choice) Type() string { return c.metavar }

func (c choice) Set(s string) error {
	if !slices.Contains(c.words, s) {
		return errors.New("use " + text.List(c.words, "or"))
	}
	*c.value = s
	return nil
}

// choiceFlag adds such a flag, with shell completion. The first word is the default, and may be "" for none.
func choiceFlag(cmd *cobra.Command, inherited bool, value *string, name, usage string, words ...string) {
	const widest = 24 // a longer list would push all of --help to the right
	if *value = words[0]; *value == "" {
		words = words[1:]
	}
	flag := choice{value, words, strings.Join(words, "|")}
	if len(flag.metavar) > widest {
		flag.metavar, usage = "NAME", usage+"\n(one of "+strings.Join(words, ", ")+")"
	}
	flags := cmd.Flags()
	if inherited {
		flags = cmd.PersistentFlags()
	}
	flags.Var(flag, name, usage)
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// formatFlag adds --format, whose default is text.
func formatFlag(cmd *cobra.Command, value *string, others ...string) {
	choiceFlag(cmd, false, value, "format", "output format", append([]string{"text"}, others...)...)
}

func noSandboxFlag(cmd *cobra.Command, value *bool) {
	cmd.Flags().BoolVar(value, "no-sandbox", false, "run hooks without isolation, in a copy of the workspace")
}

// suggestion returns the end of a sentence about a name that was not found.
func suggestion(meant, otherwise string) string {
	if meant == "" {
		return otherwise
	}
	return "; did you mean " + text.Quote(meant) + "?"
}
