package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/commonmark"
	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules"
)

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain RULE|EVENT|TOOL",
		Short: "Explain a rule, or show what a hook gets and may answer for an event or a tool",
		Example: "  aglint explain hook-script-missing\n" +
			"  aglint explain PreToolUse\n" +
			"  aglint explain run_command",
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			completions := slices.Concat(antigravity.EventNames(), antigravity.ToolNames())
			for _, r := range rules.List() {
				completions = append(completions, cobra.CompletionWithDesc(r.Name, r.Summary))
			}
			return completions, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("explain takes the name of one rule, event or tool; aglint rules lists the rules")
			}
			return a.explain(args[0])
		},
	}
}

func (a *app) explain(name string) error {
	if page, ok := rules.Explain(name); ok {
		return a.printRulePage(page)
	}
	page := factPage{tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0), a.palette()}
	if event := antigravity.EventNamed(name); event != nil {
		page.event(event)
	} else if tool := antigravity.ToolNamed(name); tool != nil {
		page.tool(tool)
	} else {
		return notExplainable(name)
	}
	return page.Flush()
}

func notExplainable(name string) error {
	if foreign := antigravity.ForeignToolNamed(name); foreign != nil {
		return fmt.Errorf("%s is a tool of %s; Antigravity has %s", text.Quote(name), foreign.Product, text.List(foreign.Ours, "and"))
	}
	if foreign := antigravity.ForeignEventNamed(name); foreign != nil && foreign.Ours != nil {
		return fmt.Errorf("%s is an event of %s; Antigravity has %s", text.Quote(name), foreign.Product, foreign.Ours.Name)
	} else if foreign != nil {
		return fmt.Errorf("%s is an event of %s; Antigravity has none like it", text.Quote(name), foreign.Product)
	}
	nearest, _ := text.Nearest(name, slices.Concat(ruleNames(), antigravity.EventNames(), antigravity.ToolNames()))
	return fmt.Errorf("there is no rule, event or tool named %s%s", text.Quote(name), suggestion(nearest, "; aglint rules lists the rules"))
}

// factPage prints what a hook's author needs to know of an event or a tool. A tab separates columns.
type factPage struct {
	*tabwriter.Writer
	palette output.Palette
}

func (p factPage) heading(title string) { fmt.Fprintf(p, "\n%s\n", p.palette.Bold(title)) }

func (p factPage) event(event *antigravity.Event) {
	fmt.Fprintf(p, "%s\n%s\n", p.palette.Bold(event.Name), event.Doc)
	p.payload(event, "")
	p.heading("Its fields")
	for _, field := range event.Payload(antigravity.Newest) {
		fmt.Fprintf(p, "  %s\t%s\n", field.Name, field.Doc)
	}
	p.replies(event)
}

func (p factPage) tool(tool *antigravity.Tool) {
	fmt.Fprintf(p, "%s\n%s\n", p.palette.Bold(tool.Name), strings.TrimSpace(tool.Doc+" Hooks see its calls on PreToolUse and PostToolUse."))
	if tool.Replaced != 0 {
		fmt.Fprintf(p, "The default agent has not had it since CLI %s; a custom agent can still list it.\n", tool.Replaced)
	}
	p.heading("Its arguments, in toolCall.args")
	if tool.Args == nil {
		fmt.Fprintln(p, "  Not known.")
	}
	for _, arg := range tool.Args {
		optional := ""
		if arg.Optional {
			optional = ", optional"
		}
		fmt.Fprintf(p, "  %s\t%s%s\n", arg.Name, arg.Kind, optional)
	}
	p.payload(antigravity.PreToolUse, tool.Name)
	p.replies(antigravity.PreToolUse)
}

func (p factPage) payload(event *antigravity.Event, tool string) {
	p.heading("The payload: what a " + event.Name + " hook reads on standard input")
	var payload strings.Builder
	_ = output.JSON(&payload, contract.ExamplePayload(event, tool)) // it holds only what JSON can
	for line := range strings.Lines(payload.String()) {
		fmt.Fprint(p, "  "+line)
	}
}

func (p factPage) replies(event *antigravity.Event) {
	c := event.Contract(antigravity.Newest)
	p.heading("The reply: one JSON object on standard output, such as " + c.Example)
	for _, name := range c.Reply.FieldNames() {
		fmt.Fprintf(p, "  %s\t%s\n", name, c.Reply.Field(name).Doc)
	}
	if len(c.Decisions) > 0 {
		p.heading("The values of " + c.Decides)
	}
	for _, decision := range c.Decisions {
		fmt.Fprintf(p, "  %s\t%s\n", decision.Value, decision.Doc)
	}
	if c.Reply.Field("injectSteps") != nil {
		p.heading("The steps of injectSteps")
		step := antigravity.InjectedStep(antigravity.Newest)
		for _, name := range step.FieldNames() {
			fmt.Fprintf(p, "  %s\t%s\n", name, step.Field(name).Doc)
		}
	}
	fmt.Fprintf(p, "\nWith no output, %s.\nWith other text or an unknown field, %s.\nWith a non-zero exit status or a timeout, %s.\n", c.Silence, c.Refusal, c.Failure)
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
