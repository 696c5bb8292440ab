package transcript

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// counterpart returns the Antigravity tool of this name, or the one that does the same job. It is never nil.
func counterpart(name string) *antigravity.Tool {
	if tool := antigravity.ToolNamed(name); tool != nil {
		return tool
	}
	if foreign := antigravity.ForeignToolNamed(name); foreign != nil {
		return antigravity.ToolNamed(foreign.Ours[0])
	}
	return &antigravity.Tool{Name: name}
}

// IsTool reports whether the call is to this tool, under its old name, its new name or its name in Claude Code.
func (c *Call) IsTool(name string) bool {
	if c.Tool == name {
		return true
	}
	own, wanted := counterpart(c.Tool), counterpart(name)
	if wanted.Name == "call_mcp_tool" && name != wanted.Name { // One MCP tool is not another.
		return false
	}
	return own.Name == wanted.Name || own.Family != 0 && own.Family == wanted.Family
}

func (c *Call) runsCommand() bool { return counterpart(c.Tool).Family == antigravity.Commands }
func (c *Call) dispatches() bool  { return counterpart(c.Tool).Family == antigravity.Subagents }
func (c *Call) writes() bool      { return counterpart(c.Tool).MayChangeFiles() }

// HasCut reports whether the log has only the start of some argument.
func (c *Call) HasCut() bool {
	return slices.ContainsFunc(c.Args, func(arg Arg) bool { return arg.Cut })
}

// firstArg returns the value of the first of these arguments that the call has.
func (c *Call) firstArg(names ...string) (Text, bool) {
	for _, name := range names {
		for _, arg := range slices.Backward(c.Args) { // Of a repeated key, JSON readers take the last.
			if name != "" && arg.Name == name {
				return arg.Text, true
			}
		}
	}
	return Text{}, false
}

// Arg returns an argument by its own name, or by the name that it has in another generation of the tool.
func (c *Call) Arg(name string) (Text, bool) {
	if value, ok := c.firstArg(name); ok {
		return value, true
	}
	for i := range antigravity.Tools {
		tool := &antigravity.Tools[i]
		at := slices.IndexFunc(tool.Args, func(arg antigravity.Arg) bool { return arg.Name == name && arg.Role != 0 })
		if at >= 0 && c.IsTool(tool.Name) {
			return c.argFor(tool.Args[at].Role)
		}
	}
	return Text{}, false
}

func (c *Call) argFor(role antigravity.ArgRole) (Text, bool) {
	own := counterpart(c.Tool)
	if value, ok := c.firstArg(own.Arg(role)); ok || own.Args != nil && own.Arg(role) == "" {
		return value, ok
	}
	if value, ok := c.firstArg(antigravity.ClaudeArgs(role)...); ok {
		return value, true
	}
	for i := range antigravity.Tools { // People who write fixtures mix the generations' names.
		if value, ok := c.firstArg(antigravity.Tools[i].Arg(role)); ok {
			return value, true
		}
	}
	return Text{}, false
}

// Command returns the command line. It reports false for a tool that runs none. If the tool needs one and the log
// does not have it, it counts as cut.
func (c *Call) Command() (Text, bool) {
	if !c.runsCommand() {
		return Text{}, false
	}
	value, ok := c.argFor(antigravity.CommandArg)
	return Text{Value: value.Value, Cut: value.Cut || !ok}, true
}

// Path returns the file or folder that the call is about, as Command does the command line.
func (c *Call) Path() (Text, bool) {
	value, ok := c.argFor(antigravity.PathArg)
	if !ok && (c.writes() || counterpart(c.Tool).Family == antigravity.Reads) {
		return Text{Cut: true}, true
	}
	value.Cut = value.Cut || len(value.Value) > longestPath
	return value, ok
}

// Skill returns the name of the skill that the call loaded. Antigravity loads one by reading its SKILL.md.
// A cut name means that the call may have loaded any.
func (c *Call) Skill() (Text, bool) {
	if c.Outcome == Failed || !c.Outcome.MayHaveRun() {
		return Text{}, false
	}
	if c.Tool == "Skill" {
		name, ok := c.firstArg("skill")
		return Text{Value: name.Value, Cut: name.Cut || !ok}, true
	}
	if counterpart(c.Tool).Family != antigravity.Reads {
		return Text{}, false
	}
	file, _ := c.Path()
	if file.Cut {
		return Text{Cut: true}, true
	}
	dir, base := path.Split(cleanPath(file.Value))
	return Text{Value: path.Base(dir)}, strings.EqualFold(base, "SKILL.md") && len(dir) > 1
}

// subject is the argument that says most about the call.
func (c *Call) subject() Text {
	if value, ok := c.Command(); ok {
		return value
	}
	if value, ok := c.Path(); ok {
		return value
	}
	if value, ok := c.firstArg("skill", "Role", "subagent_type", "ToolName"); ok {
		return value
	}
	for _, role := range []antigravity.ArgRole{antigravity.QueryArg, antigravity.URLArg} {
		if value, ok := c.argFor(role); ok {
			return value
		}
	}
	return Text{}
}

// Place names the step, and the line that records it.
func (o Origin) Place() string {
	place := fmt.Sprintf("%s:%d", text.Printable(o.File), o.Line)
	if o.Step >= 0 {
		place = fmt.Sprintf("step %d (%s)", o.Step, place)
	}
	if o.Agent.parent != nil {
		place += " in subagent " + o.Agent.Name()
	}
	return place
}

// String shows the tool and its main argument, safely for a terminal.
func (c *Call) String() string {
	subject := c.subject()
	s := shown(c.Tool)
	if subject.Value != "" {
		s += ` "` + shown(subject.Value) + `"`
	}
	if subject.Cut {
		s += " (cut)"
	}
	return s
}

// shown allows more room than text.Quote, as the part of a command that matters is often its end.
func shown(s string) string {
	const longest = 300
	return text.Printable(text.Shorten(text.Mask(text.Shorten(s, 4*longest)), longest))
}
