package hook

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

var hookMatcherInvalid = hookRule("hook-matcher-invalid", "matcher is not a Go regular expression", lint.Error, func(p *lint.Pass) {
	for _, m := range p.Hooks().Matchers {
		fault, pattern := m.Invalid, m.Node.Text
		if fault == nil {
			continue
		}
		f := lint.Finding{Span: m.Node.Sub(fault.Span.Start, fault.Span.End)}
		if fault.Unsupported {
			f.Severity, f.Message = lint.Warning, "Go's regular expressions lack "+fault.Cause+", so this probably never matches"
			f.Help = `list the tools that it is for, or match "*" and test toolCall.name in the script`
		} else {
			f.Message = text.Quote(pattern) + " is not a valid regular expression, so these hooks never run"
			f.Help = "Go's parser reports: " + fault.Cause
		}
		if regex := starsAsRegex(pattern); !fault.Unsupported && isToolName(strings.NewReplacer(".*", "_", "|", "_").Replace(regex)) {
			f.Help = "a matcher is not a glob: write " + text.Quote(regex)
			f.Fixes = lint.UnsafeFix("Change to "+text.Quote(regex), m.Node.Set(regex))
		}
		reportInHook(p, m.Hook, f)
	}
})

func starsAsRegex(glob string) string {
	return strings.NewReplacer(".*", ".*", "**", ".*", "*", ".*").Replace(glob)
}

func isToolName(s string) bool { return s != "" && !strings.ContainsFunc(s, isNotInToolName) }

func isNotInToolName(r rune) bool {
	return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

var hookMatcherDead = hookRule("hook-matcher-dead", "matcher, or one of its alternatives, matches no tool", lint.Error, checkDeadMatchers)

// deadPart is an alternative that matches no tool.
type deadPart struct {
	model.Alternative
	cause       deadCause
	fact        string
	help        string
	suggestion  []string // alternatives to put in its place
	unambiguous bool
	severity    lint.Severity
}

// deadCause groups the dead parts of one matcher that are one mistake.
type deadCause uint8

const (
	otherProductsTool deadCause = iota
	coveredTool                 // the tool that was meant is matched all the same
	stepType
	misspeltTool
	misusedSyntax
	unknownTool
)

func checkDeadMatchers(p *lint.Pass) {
	if len(p.Hooks().Matchers) == 0 {
		return
	}
	tools := append(antigravity.ToolNames(), p.Target.KnownTools...)
	// Guessing costs a comparison with every tool, so a hostile file gets only so many guesses.
	const mostGuesses = 2000
	diagnosed := map[string]deadPart{}
	for _, m := range p.Hooks().Matchers {
		var byCause [unknownTool + 1][]deadPart
		isAlive := false
		for _, a := range m.Alternatives {
			if a.Known || a.EagerMCP {
				isAlive = true
				continue
			}
			if len(diagnosed) == mostGuesses {
				tools = nil
			}
			part, ok := diagnosed[a.Text]
			if !ok {
				part = diagnoseAlternative(a, tools)
				diagnosed[a.Text] = part
			}
			part.Alternative = a
			if len(part.suggestion) > 0 && part.cause != misusedSyntax && slices.ContainsFunc(part.suggestion, m.Matches) {
				part.cause, part.severity = coveredTool, lint.Note
			}
			byCause[part.cause] = append(byCause[part.cause], part)
		}
		for _, parts := range byCause {
			if len(parts) > 0 {
				reportInHook(p, m.Hook, deadFinding(m, parts, isAlive))
			}
		}
	}
}

func deadFinding(m *model.Matcher, parts []deadPart, isAlive bool) lint.Finding {
	first := parts[0]
	f := lint.Finding{Severity: first.severity, Span: m.Node.Sub(first.Span.Start, first.Span.End), Message: first.fact, Help: first.help}
	if isAlive {
		f.Severity = min(f.Severity, lint.Warning)
	} else if f.Severity == lint.Error {
		f.Message += ", so these hooks never run"
	}
	if first.cause == otherProductsTool && (isAlive || f.Severity < lint.Error) {
		f.Message += ", which Antigravity never calls"
	}
	if first.cause == coveredTool {
		f.Help = "it does no harm, since the matcher also has " + text.Quote(first.suggestion[slices.IndexFunc(first.suggestion, m.Matches)])
	} else if fix := replaceAlternatives(m, parts); len(fix.Edits) > 0 {
		f.Fixes = []lint.Fix{fix}
	}
	if len(parts) > 1 {
		f.Help += "; the same goes for " + fewOf(parts[1:], func(part deadPart) string { return part.Text })
	}
	return f
}

// replaceAlternatives puts what was meant for each part, and names no tool twice.
func replaceAlternatives(m *model.Matcher, parts []deadPart) lint.Fix {
	fix := lint.Fix{Safe: true}
	var written []string
	for _, part := range parts {
		if len(part.suggestion) == 0 {
			continue
		}
		span := part.Span
		fresh := slices.DeleteFunc(slices.Clone(part.suggestion), func(name string) bool { return slices.Contains(written, name) })
		switch {
		case len(fresh) == 0 && m.Node.Text[span.Start-1] == '|' && !strings.HasPrefix(m.Node.Text[span.End:], "$"):
			span.Start--
		case len(fresh) == 0:
			fresh = part.suggestion
		case len(written) < len(antigravity.Tools):
			written = append(written, fresh...)
		}
		replacement := strings.Join(fresh, "|")
		if before, after := m.Node.Text[:span.Start], m.Node.Text[span.End:]; len(fresh) > 1 && (strings.HasSuffix(before, "^") || strings.HasPrefix(after, "$")) {
			replacement = "(" + replacement + ")"
		}
		fix.Safe, fix.Edits = fix.Safe && part.unambiguous, append(fix.Edits, m.Node.Replace(span.Start, span.End, replacement))
	}
	const longestTitle = 160 // room for all the file tools
	fix.Title = fmt.Sprintf("Change to %q", text.Shorten(strings.Join(written, "|"), longestTitle))
	return fix
}

func diagnoseAlternative(a model.Alternative, tools []string) deadPart {
	part := deadPart{Alternative: a, severity: lint.Warning}
	name := text.Quote(a.Text)
	if part.asSyntaxTypo(tools) {
		part.cause = misusedSyntax
		return part
	}
	if foreign := shared.BorrowedTool(strings.TrimSuffix(strings.TrimSuffix(a.Text, "*"), ".")); foreign != nil {
		part.cause, part.severity, part.suggestion = otherProductsTool, lint.Error, foreign.Ours
		part.fact = name + " is a " + foreign.Product + " tool"
		part.help = "in Antigravity it is " + text.QuoteList(foreign.Ours, "or")
		if foreign.Ours[0] == "call_mcp_tool" {
			part.suggestion = []string{"call_mcp_tool", eagerMCPPattern(a.Text)}
			part.help = fmt.Sprintf(`MCP calls arrive as "call_mcp_tool", with ServerName and ToolName as arguments, or as %s for a tool marked "eager"`, text.Quote(part.suggestion[1]))
		} else if strings.Contains(a.Text, "(") {
			part.help += "; a matcher never sees arguments, so test those in the script"
		}
		return part
	}
	if suggestion := antigravity.ToolsOfStepType(a.Text); suggestion != nil {
		part.cause, part.severity, part.suggestion = stepType, lint.Error, suggestion
		part.fact, part.help = name+" is a type of step, not a tool", fmt.Sprintf("write %q", strings.Join(suggestion, "|"))
		return part
	}
	if nearest, unambiguous := text.Nearest(a.Text, tools); nearest != "" && a.Literal {
		const longEnough = 10 // among shorter names, a near one may well be another tool
		part.cause, part.suggestion = misspeltTool, []string{nearest}
		part.unambiguous = unambiguous && (len(a.Text) >= longEnough || text.Fold(a.Text) == text.Fold(nearest))
		part.fact, part.help = name+" is not a known tool", "did you mean "+text.Quote(nearest)+"?"
		return part
	}
	part.cause, part.fact = unknownTool, name+" matches no known tool"
	part.help = "a matcher is tested against the tool's whole name, never its arguments; if the tool is new, list it under known.tools in .aglint.yaml"
	if named := slices.DeleteFunc(strings.FieldsFunc(a.Text, isNotInToolName), func(word string) bool { return !slices.Contains(tools, word) }); len(named) > 0 {
		part.suggestion = named[:1]
		part.help = "a matcher is a regular expression for the tool's name alone: write " + text.Quote(named[0]) + ", and test anything else in the script"
		if strings.Contains(a.Text, "!") || len(named) > 1 {
			part.suggestion = nil
		}
	}
	return part
}

// asSyntaxTypo recognizes the right names, joined or shortened in the wrong way.
func (part *deadPart) asSyntaxTypo(tools []string) bool {
	name := text.Quote(part.Text)
	words := strings.FieldsFunc(part.Text, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
	isTool := func(word string) bool {
		return slices.Contains(tools, word) || antigravity.ForeignToolNamed(word) != nil
	}
	stem := strings.TrimSuffix(part.Text, "*")
	opensTool := func(tool string) bool { return strings.HasPrefix(tool, stem) }
	switch {
	case strings.Contains(part.Text, `\|`):
		part.suggestion, part.unambiguous, part.severity = strings.Split(strings.ReplaceAll(part.Text, `\\|`, `\|`), `\|`), true, lint.Error
		part.fact = `"\|" is a literal bar, which no tool has in its name`
		part.help = `separate tools with a plain "|"; the backslash is a typo in Antigravity's own guide`
	case len(words) > 0 && words[0] != part.Text && !slices.ContainsFunc(words, func(word string) bool { return !isTool(word) }):
		part.suggestion, part.unambiguous = words, true
		part.fact, part.help = name+" has spaces or commas, so it matches no tool", `separate tools with "|" and nothing else`
	case isToolName(stem) && (stem != part.Text || strings.HasSuffix(stem, "_") || stem == "mcp" || stem == "browser") &&
		(slices.ContainsFunc(tools, opensTool) || opensTool(antigravity.EagerMCPPrefix)):
		part.suggestion, part.unambiguous = []string{stem + ".*"}, stem != part.Text
		part.fact = name + " must match a tool's whole name, so it matches none"
		part.help = "for every name that starts this way, write " + text.Quote(stem+".*")
	default:
		return false
	}
	return true
}

// eagerMCPPattern turns mcp__server__tool and MCP:tool into a pattern for mcp_server_tool.
func eagerMCPPattern(foreign string) string {
	if tool, ok := strings.CutPrefix(foreign, "MCP:"); ok {
		foreign = "mcp_.*_" + tool
	}
	parts := strings.FieldsFunc(starsAsRegex(foreign), func(r rune) bool { return r == '_' })
	if len(parts) < 3 && !strings.HasSuffix(foreign, "*") || len(parts) < 2 {
		parts = append(parts, ".*")
	}
	return strings.Join(parts, "_")
}
