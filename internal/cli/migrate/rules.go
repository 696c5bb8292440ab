package migrate

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/glob"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/foreign"
)

func (p *planner) moveRules() {
	if p.from.RuleEnding == "" {
		return
	}
	dir := p.from.Folder + "/rules"
	for _, file := range p.filesBelow(dir, p.from.RuleEnding) {
		if resolved := p.real(file); strings.HasPrefix(resolved, p.root+"/rules/") {
			p.item(file).move(resolved)
		} else if src := p.readMarkdown(file, "description", "paths", "globs", "alwaysApply"); src != nil {
			p.moveRule(src, flatName(dir, file))
		}
	}
}

func (p *planner) moveRule(src *source, name string) {
	description, key := strings.TrimSpace(src.take("description").Str()), "paths"
	if p.from == foreign.Cursor {
		key = "globs"
	}
	globs := list(src.take(key))
	always := len(globs) == 0
	if p.from == foreign.Cursor {
		always = isOn(src.take("alwaysApply"))
	}
	var header []string
	switch {
	case always:
		header = []string{field("trigger", antigravity.AlwaysOn)}
	case len(globs) > 0:
		header = globHeader(globs)
	case description != "":
		header = []string{field("trigger", antigravity.ModelDecision)}
	default:
		p.writeSkill(src, skill{name: name, userOnly: true}, "it becomes a skill, since the CLI cannot call up a manual rule")
		return
	}
	item := p.item(src.path)
	for _, pattern := range globs {
		if err := glob.Validate(pattern); err != nil && !always {
			item.malformed(src.line(src.root.Get(key).Span.Start), "the pattern "+text.Quote(pattern)+" "+err.Error())
			return
		}
	}
	if description != "" {
		header = append(header, field("description", text.Mask(description)))
	}
	included, losses := p.importsOf(src, 0, []string{src.path})
	included = slices.DeleteFunc(included, func(f string) bool { return f != src.path && p.inlined[p.real(f)] != "" })
	losses = append(losses, src.lostKeys()...)
	// Teams keep one rule for two tools, and two rules under one name.
	whole := strings.Join(globs, ",") + markdown(header[:1], src.body)
	if earlier, isTaken := p.rules[name]; earlier == whole {
		item.move(p.rulePath(name), losses...)
		item.note("that rule includes this text already")
		return
	} else if isTaken {
		name = p.from.ID + "-" + name
	}
	if p.point(item, p.rulePath(name), header, included, losses) {
		p.rules[name] = whole
	}
}

// globHeader gives the patterns as Antigravity needs them: in one string, with no braces.
func globHeader(globs []string) []string {
	var patterns []string
	for _, pattern := range globs {
		patterns = append(patterns, expandBraces(pattern)...)
	}
	return []string{field("trigger", antigravity.OnGlob), "globs: " + tree.QuoteJSON(strings.Join(patterns, ", "))}
}

// expandBraces multiplies out the braces of a pattern, the innermost first.
func expandBraces(pattern string) (patterns []string) {
	end := strings.IndexByte(pattern, '}')
	start := strings.LastIndexByte(pattern[:max(end, 0)], '{')
	if start < 0 || glob.Validate(pattern) != nil { // which bounds their number
		return []string{pattern}
	}
	for choice := range strings.SplitSeq(pattern[start+1:end], ",") {
		for _, expanded := range expandBraces(pattern[:start] + strings.TrimSpace(choice) + pattern[end+1:]) {
			if !slices.Contains(patterns, expanded) {
				patterns = append(patterns, expanded)
			}
		}
	}
	return patterns
}
