package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// newName returns what the present file tools call an old one's argument, if the matcher lets such a tool through.
func (t *traced) newName(old string) (name string, tools []string) {
	for _, tool := range antigravity.Tools {
		i := slices.IndexFunc(tool.Args, func(a antigravity.Arg) bool { return a.Name == old && a.Role != 0 })
		if i < 0 || tool.Replaced != antigravity.NewFileTools || tool.Family == 0 {
			continue
		}
		if next := successor(&tool); slices.Contains(t.Tools, next.Name) && !slices.Contains(tools, next.Name) {
			name, tools = next.Arg(tool.Args[i].Role), append(tools, next.Name)
		}
	}
	return name, tools
}

// successor returns the present file tool that does what an old one did.
func successor(old *antigravity.Tool) *antigravity.Tool {
	i := slices.IndexFunc(antigravity.Tools, func(t antigravity.Tool) bool { return t.Family == old.Family && t.Since == antigravity.NewFileTools })
	return &antigravity.Tools[i]
}

func (t *traced) isOldArgument(read *model.FieldRead) bool {
	name, _ := t.newName(read.Key())
	return name != "" && read.Path == antigravity.ToolArgsField+"."+read.Key()
}

func checkOldNames(t *traced) {
	if checkOldTools(t) {
		return
	}
	for _, read := range t.Fields {
		name, tools := t.newName(read.Key())
		tools = slices.DeleteFunc(tools, func(tool string) bool { return t.testsToolNames() && !t.tests(tool) && t.testsAnyFileTool() })
		if !t.isOldArgument(read) || read.Tested || len(tools) == 0 || t.Reads(antigravity.ToolArgsField+"."+name) || t.MayRead(name) || t.MayRead(strings.ToLower(name)) || t.SearchesArguments {
			continue
		}
		t.report(read.Site, "argument", lint.Finding{
			Message: "the script reads " + text.Quote(read.Key()) + " and never " + text.Quote(name) + ", so it sees nothing of a call to " + text.List(tools, "or"),
			Help:    "the default agent's file tools call this argument " + text.Quote(name) + "; read it first, and " + text.Quote(read.Key()) + " for the older tools",
			Probed:  t.asBlind(),
		})
	}
}

// checkOldTools reports whether the script tests for an old file tool and not for the one that took its place.
func checkOldTools(t *traced) (found bool) {
	var first *model.ValueTest
	var missed []string
	for _, test := range t.Comparisons {
		for _, name := range test.Matches {
			old := antigravity.ToolNamed(name)
			if test.Path != antigravity.ToolNameField || old == nil || old.Replaced != antigravity.NewFileTools || old.Family == 0 {
				continue
			}
			if next := successor(old).Name; slices.Contains(t.Tools, next) && !t.tests(next) && !t.MayRead(next) && !slices.Contains(missed, next) {
				first, missed = cmp.Or(first, test), append(missed, next)
			}
		}
	}
	if first == nil {
		return false
	}
	help := "the default agent now calls " + text.List(missed, "and") + "; test for those too"
	if !t.Reads(antigravity.ToolArgsField + ".Path") {
		help += `, and read their "Path" where the older tools have "TargetFile" or "AbsolutePath"`
	}
	t.report(first.Site, "tool", lint.Finding{
		Message: "the script tests for " + text.Quote(first.Value) + " and never for " + text.QuoteList(missed, "or") + ", so it misses those calls", Help: help,
		Probed: t.asBlind(),
	})
	return true
}

// tests reports whether some comparison of the tool's name holds for this tool.
func (t *traced) tests(tool string) bool {
	return slices.ContainsFunc(t.Comparisons, func(c *model.ValueTest) bool {
		return c.Path == antigravity.ToolNameField && slices.Contains(c.Matches, tool)
	})
}

func (t *traced) testsToolNames() bool { return t.CanMatch(antigravity.ToolNameField) }

func (t *traced) testsAnyFileTool() bool {
	return slices.ContainsFunc(antigravity.ToolNames(antigravity.Reads, antigravity.Writes, antigravity.Edits), t.tests)
}
