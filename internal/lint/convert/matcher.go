package convert

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/foreign"
)

// Pattern returns a product's matcher as a regular expression to search with. It is "" for one that takes everything.
func Pattern(p *foreign.Product, matcher string) string {
	if matcher == "*" || matcher == ".*" {
		return ""
	} else if names := plainNames(matcher); p == foreign.Claude && names != nil {
		return "^(" + strings.Join(names, "|") + ")$"
	}
	return matcher
}

// plainNames splits a matcher that is only a list of names. It gives nil for any other.
func plainNames(matcher string) []string {
	if !regexp.MustCompile(`^[\w|, -]+$`).MatchString(matcher) {
		return nil
	}
	return strings.FieldsFunc(matcher, func(r rune) bool { return strings.ContainsRune("|, ", r) })
}

// Tools returns Antigravity's matcher for the tools that a pattern finds, or "" if it finds none.
func Tools(p *foreign.Product, pattern string) (string, error) {
	found, err := regexp.Compile(pattern)
	if fault := (*syntax.Error)(nil); errors.As(err, &fault) && !strings.Contains(pattern, "(?") {
		return "", errors.New("its matcher is not a regular expression: " + fault.Code.String())
	} else if err != nil || pattern == "" {
		return "*", nil // Go has no look-around, but the adapter has
	}
	var tools []string
	for _, old := range slices.DeleteFunc(slices.Clone(p.Tools), func(old string) bool { return !found.MatchString(old) }) {
		for _, tool := range p.Counterparts(old) {
			if !slices.Contains(tools, tool) {
				tools = append(tools, tool)
			}
		}
	}
	if foreign.MentionsMCP(pattern) || found.MatchString(p.MCPTool("server", "tool")) {
		tools = append(tools, antigravity.AnyMCPTool)
	}
	return strings.Join(tools, "|"), nil
}

// lostTools says which of the tools that a matcher names will no longer reach the hook.
func lostTools(p *foreign.Product, matcher string) (losses []string) {
	var unpaired, rare []string
	for _, old := range plainNames(strings.Trim(matcher, "^$()")) {
		switch ours := p.Counterparts(old); {
		case foreign.MentionsMCP(old):
		case !slices.Contains(p.Tools, old):
			unpaired = append(unpaired, old)
		case antigravity.ToolNamed(ours[0]).Replaced != 0 || slices.Contains(antigravity.DroppedAgentTools, ours[0]):
			rare = append(rare, old)
		}
	}
	if len(unpaired) > 0 {
		losses = append(losses, "no counterpart is known for the tool "+text.QuoteList(unpaired, "or"))
	}
	if len(rare) > 0 {
		losses = append(losses, "the default agent has no tool like "+text.QuoteList(rare, "or")+", and uses run_command instead")
	}
	return losses
}

// The parts of the patterns that stand for an "if".
const (
	commandStart = "(^|[;&|(`\\n])\\s*(\\w+=\\S*\\s+)*"
	commandEnd   = "\\s*($|[;&|)`\\n])"
	anyWords     = `(\s.*)?`
	separator    = `[/\\]`
	anyFolders   = `(.*[/\\])?`
	anyName      = `[^/\\]*`
	pathEnd      = `($|[/\\])`
)

// condition translates Claude Code's "if", a permission rule such as Bash(git *), to a tool and a pattern for its argument.
func condition(rule string) (tool string, only map[string]string, ok bool) {
	tool, target, hasTarget := strings.Cut(rule, "(")
	target, closed := strings.CutSuffix(target, ")")
	beforeNested, _, _ := strings.Cut(target, "(")
	switch {
	case !hasTarget || target == "*":
		return tool, nil, plainNames(tool) != nil
	case !closed || strings.Contains(beforeNested, ")"): // several rules, as in Edit(*.ts)|Write(*.ts)
		return "", nil, false
	case tool == "Bash" || tool == "PowerShell":
		if prefix, isPrefix := strings.CutSuffix(target, ":*"); isPrefix {
			target = prefix + " *"
		}
		words := strings.NewReplacer(`\*`, ".*").Replace(regexp.QuoteMeta(strings.TrimSuffix(target, " *")))
		if strings.HasSuffix(target, " *") {
			words += anyWords
		}
		return tool, map[string]string{"command": commandStart + words + commandEnd}, true
	case tool == "Read" || tool == "Edit" || tool == "Write":
		glob := regexp.QuoteMeta(strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(target, "./"), "~"), "/"))
		glob = strings.NewReplacer(`\*\*/`, anyFolders, `\*\*`, ".*", `\*`, anyName, "/", separator).Replace(glob)
		return tool, map[string]string{"file_path": separator + glob + pathEnd}, true
	}
	return "", nil, false
}
