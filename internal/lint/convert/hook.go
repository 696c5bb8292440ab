package convert

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/foreign"
)

// Hook is another tool's handler, converted.
type Hook struct {
	Entry
	Ours   *antigravity.Event
	Tools  string   // Antigravity's matcher, on a tool event
	Losses []string // what will work differently
}

// NewHook converts a handler. The error says why it cannot be moved.
func NewHook(p *foreign.Product, event, matcher string, handler *tree.Node) (*Hook, error) {
	old := p.EventNamed(event)
	if paired := antigravity.ForeignEventNamed(event); old == nil && paired != nil && paired.Ours == nil {
		return nil, errors.New("Antigravity has no event like " + event)
	} else if old == nil {
		return nil, fmt.Errorf("%s is not a known event of %s", text.Quote(event), p.Name)
	} else if kind := cmp.Or(handler.Get("type").Str(), "command"); kind != "command" {
		return nil, fmt.Errorf("its type is %s, and Antigravity runs only commands", text.Quote(kind))
	}
	h := &Hook{Entry: Entry{From: p.ID, Event: event, Command: handler.Get("command").Str(), Timeout: int(p.DefaultTimeout.Seconds())}}
	if h.Ours, h.Tools = old.Ours(); old.Loss != "" {
		h.Losses = append(h.Losses, old.Loss)
	}
	if p == foreign.Claude && old.IsPrompt() {
		h.Timeout = 30
	}
	if strings.TrimSpace(h.Command) == "" {
		return nil, errors.New("it has no command")
	} else if strings.Contains(h.Command, "_PLUGIN_ROOT") || strings.Contains(h.Command, "extensionPath") {
		return nil, errors.New("its command is part of a plugin, which is left to Antigravity's importer")
	}
	for _, member := range handler.Members() {
		h.take(p, member)
	}
	matcher, err := h.narrow(p, matcher, handler.Get("if"))
	if err != nil {
		return nil, err
	}
	return h, h.match(p, old.Subject, matcher)
}

// take carries over one key of the handler.
func (h *Hook) take(p *foreign.Product, member *tree.Node) {
	switch key := member.Name(); key {
	case "type", "command", "matcher", "if", "name", "description":
	case "timeout":
		if seconds, ok := Seconds(member, p.TimeoutUnit); ok {
			h.Timeout = seconds
		} else {
			h.Losses = append(h.Losses, "its timeout is not a number above 0, so it gets the default")
		}
	case "args":
		h.Command = commandLine(member.Parent.Get("command").Str(), member.Elements())
	case "async", "asyncRewake":
		if member.True() {
			h.Async, h.Losses = true, append(h.Losses, text.Quote(key)+" is lost: the agent waits for the hook, and ignores its answer")
		}
	case "failClosed":
		h.FailClosed = member.True()
	case "loop_limit":
		if limit, err := strconv.ParseFloat(member.Text, 32); err == nil {
			h.LoopLimit = new(int(min(math.Ceil(limit), math.MaxInt32)))
		}
	case "shell":
		if member.Str() == "powershell" {
			h.Command = "pwsh -NoProfile -Command " + text.ShellWord(h.Command)
		}
	default:
		if _, happens, _ := antigravity.InertKey(key); happens != "" {
			h.Losses = append(h.Losses, text.Quote(key)+" is lost: "+happens)
		} else {
			h.Losses = append(h.Losses, "the unknown key "+text.Quote(key)+" is dropped")
		}
	}
}

// Seconds returns a timeout in whole seconds, rounded up. It reports false for anything but a number above 0.
func Seconds(timeout *tree.Node, unit time.Duration) (int, bool) {
	const day = 24 * 60 * 60
	value, err := strconv.ParseFloat(timeout.Text, 64)
	if err != nil || !(value > 0) {
		return 0, false
	}
	return int(min(math.Ceil(value/float64(time.Second/unit)), day)), true
}

// commandLine quotes a program and its arguments, which Claude Code runs with no shell, but with the project's folder put in.
func commandLine(program string, args []*tree.Node) string {
	const project = "${CLAUDE_PROJECT_DIR}"
	words := []string{program}
	for _, arg := range args {
		words = append(words, arg.Text)
	}
	for i, word := range words {
		if words[i] = text.ShellWord(word); strings.Contains(word, project) {
			words[i] = `"` + strings.NewReplacer(project, project, "$", `\$`, `"`, `\"`, "`", "\\`", `\`, `\\`).Replace(word) + `"`
		}
	}
	return strings.Join(words, " ")
}

// narrow applies "if". Without it, a script that always refuses would refuse every call.
func (h *Hook) narrow(p *foreign.Product, matcher string, rule *tree.Node) (string, error) {
	if rule.Str() == "" {
		return matcher, nil
	}
	tool, only, ok := condition(rule.Text)
	if !ok || !h.Ours.Grouped {
		return "", fmt.Errorf(`its "if", %s, cannot be carried over, and without it the hook would run for more calls`, text.Quote(rule.Text))
	}
	if h.Only = only; only != nil {
		h.Losses = append(h.Losses, `"if" becomes a regular expression, which does not parse the shell's quoting as `+p.Name+" does")
	}
	candidates := []string{tool}
	if tool == "Edit" { // a rule for Edit covers every tool that changes a file
		candidates = []string{"Edit", "MultiEdit", "Write"}
	}
	var tools []string
	for _, name := range candidates {
		if found, err := regexp.MatchString(Pattern(p, matcher), name); found || err != nil {
			tools = append(tools, name)
		}
	}
	if len(tools) == 0 {
		return "", errors.New(`its "if" names a tool that its matcher leaves out, so it never ran`)
	}
	return strings.Join(tools, "|"), nil
}

func (h *Hook) match(p *foreign.Product, subject foreign.Subject, matcher string) error {
	pattern := Pattern(p, matcher)
	if subject == foreign.Nothing || pattern == "" && subject != foreign.ToolName {
		return nil
	}
	tools, err := Tools(p, pattern)
	switch {
	case err != nil:
		return err
	case subject == foreign.StartCause:
		if found, err := regexp.MatchString(pattern, "startup"); !found && err == nil {
			return fmt.Errorf("it runs only on %s, and Antigravity has an event only for a new conversation", text.Quote(matcher))
		}
	case subject == foreign.AgentType && !h.Ours.Grouped:
		return fmt.Errorf("it runs only for the agent %s, and Antigravity does not tell a hook which agent it is", text.Quote(matcher))
	case subject == foreign.AgentType:
		h.Only = map[string]string{"subagent_type": pattern}
	case subject == foreign.CommandLine:
		h.Only = map[string]string{"command": pattern}
	case tools == "" && h.Tools != antigravity.AnyMCPTool:
		return errors.New("its matcher, " + text.Quote(matcher) + ", names no tool that has a counterpart in Antigravity")
	case h.Tools != "":
		h.Matcher = pattern
	default:
		h.Matcher, h.Tools, h.Losses = pattern, tools, append(h.Losses, lostTools(p, matcher)...)
	}
	return nil
}

// Member returns the hook as a member of hooks.json.
func (h *Hook) Member(name string, adapter Adapter, enabled bool) string {
	timeout := h.Timeout + 3                                       // so that the adapter sees the script time out, and can let the call go on
	for timeout >= 1000 && (timeout%60 != 0 || timeout%500 == 0) { // only whole minutes do not look like milliseconds
		timeout++
	}
	entry := fmt.Sprintf(`{"command": %s, "timeout": %d}`, tree.QuoteJSON(adapter.Command(h.Ours, name)), timeout)
	if h.Ours.Grouped {
		entry = fmt.Sprintf("{\n      \"matcher\": %s,\n      \"hooks\": [%s]\n    }", tree.QuoteJSON(h.Tools), entry)
	}
	off := ""
	if !enabled {
		off = "  \"enabled\": false,\n"
	}
	return fmt.Sprintf("%s: {\n%s  %q: [\n    %s\n  ]\n}", tree.QuoteJSON(name), off, h.Ours.Name, entry)
}
