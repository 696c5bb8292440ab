package script

import (
	"slices"
	"strings"
	"unicode"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

func checkValues(t *traced) {
	for _, test := range t.Comparisons {
		if test.In != model.InPayload || !test.Closed || len(test.Matches) > 0 || t.matchesElsewhere(test) {
			continue
		}
		switch test.Path {
		case antigravity.ToolNameField:
			checkToolName(t, test)
		case "terminationReason":
			checkReason(t, test)
		case "hookEventName":
			if foreign := antigravity.ForeignEventNamed(test.Value); foreign != nil && foreign.Ours == t.Event && !t.CanMatch(test.Path) && !t.MayRead(t.Event.Name) {
				t.reportValue(test, "the event "+text.Quote(test.Value)+" is "+foreign.Product+"'s", []string{t.Event.Name}, false)
			}
		}
	}
}

// matchesElsewhere reports whether the same comparison can hold when another handler runs the script.
func (t *traced) matchesElsewhere(test *model.ValueTest) bool {
	return slices.ContainsFunc(t.others(), func(o *model.Trace) bool {
		return slices.ContainsFunc(o.Comparisons, func(c *model.ValueTest) bool { return c.Site == test.Site && len(c.Matches) > 0 })
	})
}

func (t *traced) reportValue(test *model.ValueTest, fact string, right []string, isTypo bool) {
	f := lint.Finding{Message: fact + ", so this test is never true", Help: "test for " + text.QuoteList(right, "and")}
	if test.Path == antigravity.ToolNameField {
		f.Probed = t.asBlind()
	}
	if len(right) == 1 {
		f.Fixes = t.changeTo(test.Site, test.Value, right[0], isTypo)
	}
	t.report(test.Site, right[0], f)
}

func checkToolName(t *traced, test *model.ValueTest) {
	word, foreign := foreignToolIn(test)
	isAlone := !t.testsToolNames() && !t.ServesOthers && !slices.ContainsFunc(t.Tools, t.MayRead)
	nearest, isSure := text.Nearest(test.Value, t.Tools)
	switch {
	case foreign != nil:
		ours := slices.DeleteFunc(slices.Clone(foreign.Ours), func(name string) bool { return !slices.Contains(t.Tools, name) })
		if len(ours) > 0 && (isAlone || t.missesMajor(ours)) {
			t.reportValue(test, text.Quote(word)+" is "+foreign.Product+"'s tool and not Antigravity's", ours, false)
		}
	case test.How != model.Equals:
	case antigravity.ToolNamed(test.Value) != nil:
		if isAlone && len(t.Tools) > 0 && t.isOnlyTest(test) {
			t.report(test.Site, "matcher", lint.Finding{
				Message: "the handler's matcher never lets " + text.Quote(test.Value) + " through, so this test is never true",
				Help:    "add it to the matcher, or test for " + text.QuoteList(t.Tools[:min(len(t.Tools), 4)], "or"),
			})
		}
	case nearest != "" && !t.tests(nearest):
		t.reportValue(test, "Antigravity has no tool "+text.Quote(test.Value), []string{nearest}, isSure)
	case isAlone && len(t.Tools) > 0 && !slices.ContainsFunc(t.Comparisons, namesForeignTool):
		t.report(test.Site, "unknown tool", lint.Finding{
			Message: "Antigravity has no tool " + text.Quote(test.Value) + ", so this test is never true",
			Help:    "test for the tool's own name, such as " + text.QuoteList(usualTools(t.Tools), "or"),
		})
	}
}

// missesMajor reports whether a script that knows some of Antigravity's tools leaves out commands or all changes to files.
// It serves several products, so it may well leave out a minor tool.
func (t *traced) missesMajor(tools []string) bool {
	tool := antigravity.ToolNamed(tools[0])
	isMajor := tool != nil && (tool.Family == antigravity.Commands || tool.ChangesFiles() && !t.testsAnyFileTool())
	return isMajor && t.testsToolNames() && !slices.ContainsFunc(tools, t.tests) && !slices.ContainsFunc(tools, t.MayRead)
}

// isOnlyTest reports whether a script tests the tool's name in one place only, so that all its work hangs on that.
func (t *traced) isOnlyTest(test *model.ValueTest) bool {
	return !slices.ContainsFunc(t.Comparisons, func(c *model.ValueTest) bool { return c.Path == test.Path && c.At != test.At })
}

func usualTools(tools []string) []string {
	usual := slices.DeleteFunc([]string{"run_command", "write_file", "edit_file", "read_file"}, func(name string) bool { return !slices.Contains(tools, name) })
	if len(usual) == 0 {
		return tools[:1]
	}
	return usual
}

func namesForeignTool(test *model.ValueTest) bool {
	_, tool := foreignToolIn(test)
	return test.Path == antigravity.ToolNameField && tool != nil
}

// foreignToolIn returns another product's tool that a value or a pattern names.
func foreignToolIn(test *model.ValueTest) (string, *antigravity.ForeignTool) {
	for word := range strings.FieldsFuncSeq(test.Value, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' }) {
		if tool := antigravity.ForeignToolNamed(word); tool != nil {
			return word, tool
		}
		for i, tool := range antigravity.ForeignTools {
			if strings.EqualFold(tool.Name, word) {
				return word, &antigravity.ForeignTools[i]
			}
		}
	}
	return "", nil
}

func checkReason(t *traced, test *model.ValueTest) {
	right := antigravity.ReasonFor(test.Value)
	isTested := slices.ContainsFunc(t.Comparisons, func(c *model.ValueTest) bool { return c.Path == test.Path && slices.Contains(c.Matches, right) })
	if right != "" && !isTested && !t.MayRead(right) && (right == antigravity.TerminationReasons[0] || !t.CanMatch(test.Path)) {
		t.reportValue(test, "Antigravity never sends the terminationReason "+text.Quote(test.Value), []string{right}, false)
	}
}

func checkWholePayload(t *traced) {
	if !t.Event.Grouped || t.Reads(antigravity.ToolArgsField) {
		return
	}
	for _, test := range t.Comparisons {
		if test.In == model.InPayload && test.Path == "" && antigravity.ToolNamed(test.Value) == nil {
			names := slices.Concat(t.argumentsFor(antigravity.CommandArg), t.argumentsFor(antigravity.PathArg), []string{"CommandLine"})
			t.report(test.At, "whole", lint.Finding{
				Message: "the script searches the whole payload for " + text.Quote(test.Value) + ", so the user's prompt can match too",
				Help:    "the payload also holds lastUserInput and paths, and its text is escaped: search only " + text.Quote(antigravity.ToolArgsField+"."+names[0]),
			})
		}
	}
}
