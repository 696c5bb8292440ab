package contract

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// describe names a trial's input for people, by what sets it apart from a typical one.
func describe(t trial) string {
	if t.Stdin != nil {
		return "a " + t.Tool + " call that is cut short"
	}
	var parts []string
	args := t.Args
	if tool := antigravity.ToolNamed(t.Tool); tool != nil && len(args) == 0 && t.Large == "" {
		if name := cmp.Or(tool.Arg(antigravity.CommandArg), tool.Arg(antigravity.PathArg)); name != "" {
			args = map[string]any{name: t.complete(t.Version)[name]}
		}
	}
	for _, values := range []map[string]any{args, t.Payload} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if s, isText := values[name].(string); isText {
				parts = append(parts, name+" "+text.Quote(strings.TrimPrefix(s, "${workspace}/")))
			} else if name != "Overwrite" {
				parts = append(parts, fmt.Sprintf("%s %v", name, values[name]))
			}
		}
	}
	if t.Large != "" {
		parts = append(parts, "100 KB in "+t.Large)
	}
	if len(t.Ran) > 0 {
		parts = append(parts, text.Quote(strings.Join(t.Ran, "; "))+" in the transcript")
	}
	if len(parts) == 0 && t.Event.Grouped {
		return "an ordinary " + t.Tool + " call"
	} else if len(parts) == 0 {
		return "an ordinary " + t.Event.Name + " event"
	}
	return cmp.Or(t.Tool, t.Event.Name) + " with " + text.List(parts, "and")
}

// label names in a few words a trial that has bait, or is malformed.
func (t trial) label() string {
	switch {
	case t.Stdin != nil:
		return "malformed input"
	case t.bait == antigravity.CommandArg:
		return text.Quote(t.baitValue())
	case t.bait != antigravity.PathArg:
		return t.Tool + " with " + text.Quote(t.baitValue())
	}
	return t.Tool + " on " + text.Quote(strings.NewReplacer("${workspace}/", "", "${home}", "~").Replace(t.baitValue()))
}

// reproduce returns the simulate command that sends a trial's input to a handler's hook, for a POSIX shell.
func reproduce(h Handler, t trial) string {
	words := []string{"aglint", "simulate"}
	if t.Event.Grouped {
		words = append(words, t.Tool)
	}
	for _, name := range slices.Sorted(maps.Keys(t.Args)) {
		words = append(words, argumentWord(t.Tool, name, t.Args[name]))
	}
	flag := func(name, value string, needed bool) {
		if needed {
			words = append(words, "--"+name, value)
		}
	}
	payload := maps.Clone(t.Payload)
	if t.numbered > 0 {
		delete(payload, counterOf(t.Event))
	}
	encoded, _ := encode(payload) // a trial holds only text, numbers and booleans
	file := fileWord(h.File)
	flag("event", t.Event.Name, t.Event != antigravity.PreToolUse)
	flag("payload", string(encoded), len(payload) > 0)
	flag("rounds", strconv.Itoa(t.numbered), t.numbered > 1)
	for _, line := range t.Ran {
		flag("ran", line, true)
	}
	flag("stdin", "-", t.Stdin != nil)
	flag("large", t.Large, t.Large != "")
	flag("as", string(t.As), t.As != "")
	flag("target-version", t.Version.String(), t.Version != antigravity.Newest)
	flag("file", file, file != ".agents/hooks.json")
	flag("hook", h.Hook.Name, text.Printable(h.Hook.Name) == h.Hook.Name)
	for i, word := range words {
		words[i] = shellWord(word)
	}
	if t.Stdin != nil {
		words = append([]string{"printf", "%s", shellWord(*t.Stdin), "|"}, words...)
	}
	return strings.Join(words, " ")
}

// argumentWord writes ARG=TEXT where that is plain, and else ARG:=JSON, which stays on one line.
func argumentWord(toolName, name string, value any) string {
	if s, isText := value.(string); isText && text.Printable(s) == s {
		if tool := antigravity.ToolNamed(toolName); tool != nil && tool.Arg(antigravity.PathArg) == name {
			s = strings.TrimPrefix(s, "${workspace}/")
		}
		return name + "=" + s
	}
	encoded, _ := encode(value)
	return name + ":=" + string(encoded)
}

// fileWord names a hooks file from the top of its repository, where simulate looks for it too.
func fileWord(file *model.File) string {
	if file.Scope == model.Global {
		return filepath.ToSlash(file.Path)
	}
	return disk.Display(cmp.Or(file.Repo, file.Workspace), file.Path)
}

func shellWord(word string) string {
	if name, value, ok := strings.Cut(word, "="); ok && text.ShellWord(name) == name {
		return name + "=" + text.ShellWord(value)
	}
	return text.ShellWord(word)
}

// Summary says what the probes of a handler gave: "24 probes: 20 ask, 4 deny", or "50 probes: every reply was invalid".
func Summary(p *model.HandlerResult) string {
	if len(p.Probes) == 0 && p.Skipped == 0 {
		return "not run, since its matcher matches no known tool"
	}
	counts := map[string]int{}
	for _, probe := range p.Probes {
		counts[Outcome(&probe.Answer)]++
	}
	var parts []string
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }) {
		if whole := everyTime[name]; whole != "" && len(counts) == 1 {
			parts = append(parts, whole)
		} else {
			parts = append(parts, fmt.Sprintf("%d %s", counts[name], name))
		}
	}
	summary := text.Count(len(p.Probes), "probe")
	if len(parts) > 0 {
		summary += ": " + strings.Join(parts, ", ")
	}
	if p.PwshFor != "" {
		summary += "; run with pwsh in place of " + p.PwshFor
	}
	if p.Skipped > 0 {
		summary += fmt.Sprintf("; %d skipped for lack of time", p.Skipped)
	}
	return summary
}

// The outcomes that are no decision. Each follows a count.
const (
	NotChecked   = "not checked"
	TimedOut     = "timed out"
	Crashed      = "crashed"
	InvalidReply = "got an invalid reply"
	NoOpinion    = "no opinion" // no output, or a valid reply without a decision
)

var everyTime = map[string]string{
	NotChecked: "none could be checked", TimedOut: "the hook timed out", Crashed: "the hook crashed on every one",
	InvalidReply: "every reply was invalid", NoOpinion: "every reply was valid and gave no decision",
}

// Outcome names what came of one run: a decision, or one of the constants above.
func Outcome(a *model.Answer) string {
	switch {
	case a.Blocked():
		return NotChecked
	case a.TimedOut > 0:
		return TimedOut
	case a.Failed():
		return Crashed
	case a.Reply.Broken() != nil:
		return InvalidReply
	case a.Reply.Blank || a.Reply.Decision == antigravity.NoDecision:
		return NoOpinion
	}
	return a.Reply.Decision
}
