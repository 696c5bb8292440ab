package script

import (
	"cmp"
	"fmt"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

func checkVariables(t *traced) {
	for _, read := range t.Variables {
		product, holds := antigravity.ForeignVariable(read.Name)
		holds = cmp.Or(holds, antigravity.InventedVariable(read.Name))
		fact := "Antigravity does not set " + text.Quote(read.Name)
		if product != "" {
			fact = "only " + product + " sets " + text.Quote(read.Name)
		}
		switch {
		case !read.Unset || t.isInCommand(read.Site):
		case read.InPath && holds == antigravity.WorkspaceFolder && !t.Reads("workspacePaths") && !t.Climbs && !t.MayRead("workspacePaths"):
			t.report(read.Site, read.Name, lint.Finding{Message: fact + ", so a path built on it misses the workspace", Help: useWorkspacePaths, Probed: t.asCrash()})
		case read.InPath && holds == antigravity.PluginFolder && !read.Defaulted:
			t.report(read.Site, read.Name, lint.Finding{
				Message: fact + ", so a path built on it misses the plugin", Help: "a plugin's hook runs in the plugin's folder: use a relative path",
			})
		case t.ReadsInput || !t.Event.Grouped:
		case antigravity.IsInputVariable(read.Name):
			t.report(read.Site, "input", lint.Finding{Message: fact + ", so the script sees nothing of the call", Help: readStdin})
		case read.Name == "" && t.needsArgument(read):
			t.report(read.Site, "input", lint.Finding{
				Message: "the script is not given this command-line argument, so it sees nothing of the call", Help: readStdin,
			})
		}
	}
}

// needsArgument reports whether a script that ignores its payload cannot do without an argument.
// One that has a default is needed only by a guard that comes to nothing without it.
func (t *traced) needsArgument(read *model.VariableRead) bool {
	isGuard, isIdle := t.Event == antigravity.PreToolUse, len(t.Programs) == 0 && !t.UsesPaths
	if read.Defaulted {
		return !t.Incomplete && isGuard && isIdle && len(t.Exits) == 0 && !t.answers(antigravity.Deny, antigravity.ForceAsk, antigravity.Ask)
	}
	return !t.Incomplete && (isGuard || isIdle)
}

const readStdin = `the call comes as JSON on standard input (stdin): read "toolCall.name" and "toolCall.args", such as "CommandLine" or "Path"`

func checkLostInput(t *traced) {
	for _, lost := range t.LostInputs {
		f := lint.Finding{
			Message:  "an earlier command has read all of standard input, so this one gets no payload",
			Help:     `stdin can be read only once: keep it with payload=$(cat), and pipe "$payload" to each command`,
			Severity: t.ifGuard(lost.HereDoc),
			Probed:   t.asCrash(),
		}
		if lost.HereDoc {
			f.Message = "this program comes from a here-document on standard input, so the payload never reaches it"
			f.Help = `keep the payload first, as in export PAYLOAD="$(cat)", and read that variable; or move the program to a file`
		}
		if lost.TakenBy.Path == t.pass.Path && lost.TakenBy != lost.Site {
			f.Related = []lint.Related{{Span: lost.TakenBy.Span, Message: "standard input is taken here"}}
		}
		t.report(lost.Site, fmt.Sprint(lost.TakenBy), f)
	}
}
