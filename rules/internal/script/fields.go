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

func checkFields(t *traced) {
	for _, read := range t.Fields {
		if !read.Mistaken || read.Suggestion == "executionNum" && t.loops() || t.isOldArgument(read) || t.servesAnother(read) {
			continue
		}
		sought, sent := t.whole(read)
		f := lint.Finding{Message: "the script reads " + text.Quote(sought) + ", which Antigravity does not send, so it never gets a value", Probed: t.asCrash()}
		switch {
		case sent == "" && strings.HasPrefix(read.Path, antigravity.ToolArgsField):
			f.Message = "no tool of this hook has the argument " + text.Quote(read.Key()) + ", so the script never gets a value"
			f.Help = "the tools in its matcher have " + text.QuoteList(t.arguments(), "and")
		case sent == "" && !antigravity.IsToolResult(read.Key()):
			f.Help = readStdin
		case sent == "":
			f.Help = "a PostToolUse hook does not get the tool's output: test \"error\", or read the file at \"transcriptPath\""
		case !t.isSent(sent):
			f.Message = "the script reads " + text.Quote(sought) + ", which a " + t.Event.Name + " hook is not sent, so it never gets a value"
			f.Help = text.Quote(sent) + " is sent only " + t.whenSent(sent)
		default:
			f.Help = "read " + text.Quote(sent) + t.alsoRead(read, sent)
			if f.Fixes = t.fixField(read, sent); strings.HasPrefix(sent, "toolCall") {
				f.Probed, f.Severity = t.asBlind(), t.ifGuard(!t.Reads("toolCall"))
			}
		}
		key := cmp.Or(read.Suggestion, "unknown")
		if strings.HasPrefix(key, antigravity.ToolArgsField) && !strings.HasPrefix(read.Path, antigravity.ToolArgsField) {
			key = antigravity.ToolArgsField // all its guesses at where the arguments lie are one mistake
		}
		t.report(read.Site, key, f)
	}
}

// servesAnother reports whether the same read finds its field when another handler runs the script.
func (t *traced) servesAnother(read *model.FieldRead) bool {
	return slices.ContainsFunc(t.others(), func(o *model.Trace) bool {
		return slices.ContainsFunc(o.Fields, func(r *model.FieldRead) bool { return r.Site == read.Site && r.Sent }) ||
			!t.isSent(read.Suggestion) && o.Event != t.Event
	})
}

// whole returns the path that a read leads on to, and the path at which Antigravity sends that.
func (t *traced) whole(read *model.FieldRead) (sought, sent string) {
	sought = strings.TrimPrefix(read.Path, "*.")
	if read.Suggestion != antigravity.ToolArgsField {
		return sought, read.Suggestion
	}
	for _, inner := range t.Fields {
		if key, ok := strings.CutPrefix(inner.Path, read.Path+"."); ok {
			if names := t.argumentsFor(antigravity.RoleFor(key)); len(names) > 0 {
				return inner.Path, read.Suggestion + "." + names[0]
			}
		}
	}
	return sought, read.Suggestion
}

// argumentsFor returns the names that the handler's tools give to an argument, the present tools' first.
func (t *traced) argumentsFor(role antigravity.ArgRole) (names []string) {
	for _, tool := range antigravity.Tools {
		name := tool.Arg(role)
		if role != 0 && name != "" && (len(t.Tools) == 0 || slices.Contains(t.Tools, tool.Name)) && (tool.Family != 0 || role != antigravity.PathArg) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// arguments returns the first few arguments of the handler's tools.
func (t *traced) arguments() (names []string) {
	const most = 8
	for _, tool := range antigravity.Tools {
		for _, arg := range tool.Args {
			if len(names) < most && !arg.Optional && slices.Contains(t.Tools, tool.Name) && !slices.Contains(names, arg.Name) {
				names = append(names, arg.Name)
			}
		}
	}
	return names
}

// alsoRead completes the advice on a field.
func (t *traced) alsoRead(read *model.FieldRead, sent string) string {
	switch key := model.LastKey(sent); {
	case sent == "executionNum":
		return ", which is above 0 once a hook has sent the agent back"
	case sent == antigravity.ToolNameField || sent == antigravity.ToolArgsField:
		return `: the call is {"toolCall": {"name": "run_command", "args": {"CommandLine": "..."}}}`
	case strings.HasPrefix(sent, antigravity.ToolArgsField) && key != read.Key():
		if others := slices.DeleteFunc(t.argumentsFor(antigravity.RoleFor(key)), func(name string) bool { return name == key }); len(others) > 0 {
			return ", and for other tools " + text.QuoteList(others, "or")
		}
	}
	return ""
}

func (t *traced) isSent(path string) bool {
	top, _, _ := strings.Cut(path, ".")
	return slices.ContainsFunc(t.Event.Payload(t.pass.Target.Version), func(f antigravity.PayloadField) bool { return f.Name == top })
}

func (t *traced) whenSent(path string) string {
	top, _, _ := strings.Cut(path, ".")
	var events []string
	for _, event := range antigravity.Events {
		for _, field := range event.Payload(antigravity.Newest) {
			if field.Name == top && event == t.Event {
				return "from version " + field.Since.String()
			} else if field.Name == top {
				events = append(events, event.Name)
			}
		}
	}
	return "on " + text.List(events, "and")
}

// fixField renames a key. Where keys are written with dots, as in jq and JavaScript, it can also put a longer path.
func (t *traced) fixField(read *model.FieldRead, sent string) []lint.Fix {
	parent := strings.TrimSuffix(read.Path, read.Key())
	rest, isBelow := strings.CutPrefix(read.Suggestion, parent)
	isDotted := strings.HasSuffix(t.textBefore(read.Site), ".")
	if !isBelow || strings.Contains(rest, ".") && !isDotted || !slices.Contains([]string{"conversationId", "transcriptPath", "hookEventName", "lastUserInput", "modelName"}, rest) &&
		!strings.HasPrefix(read.Suggestion, "toolCall") && text.Fold(rest) != text.Fold(read.Key()) {
		return nil
	}
	var edits []text.Edit
	for _, r := range t.Fields {
		key, isInner := strings.CutPrefix(r.Path, read.Path+".")
		if names := t.argumentsFor(antigravity.RoleFor(key)); isInner && len(names) > 0 {
			edits = append(edits, t.replace(r.Site, key, names[0])...)
		} else if r.Path == read.Path && strings.HasSuffix(t.textBefore(r.Site), ".") == isDotted {
			edits = append(edits, t.replace(r.Site, read.Key(), rest)...)
		}
	}
	if len(edits) == 0 {
		return nil
	}
	slices.SortFunc(edits, func(a, b text.Edit) int { return a.Span.Start - b.Span.Start })
	// A script that another tool runs too would lose that tool's name, so only a typo is safe to fix.
	isTypo := strings.EqualFold(rest, read.Key()) && parent == antigravity.ToolArgsField+"."
	return []lint.Fix{{Title: "Change to " + text.Quote(sent), Safe: isTypo, Edits: slices.CompactFunc(edits, func(a, b text.Edit) bool { return a.Span == b.Span })}}
}

func (t *traced) textBefore(at model.Site) string {
	if at.Path != t.pass.Path {
		return ""
	}
	return t.pass.Text[:at.Span.Start]
}
