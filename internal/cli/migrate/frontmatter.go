package migrate

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/model/frontmatter"
)

// readMarkdown is readShared for a file that may have frontmatter. keys are those whose values the caller relies on.
func (p *planner) readMarkdown(file string, keys ...string) *source {
	src := p.readShared(file)
	if src == nil {
		return nil
	}
	block, body := frontmatter.Split(src.text)
	if block.State == model.UnclosedFrontmatter {
		p.item(file).malformed(1, "its frontmatter has no closing ---")
		return nil
	} else if block.State != model.HasFrontmatter {
		return src
	}
	src.body = body.In(src.text)
	header := src.text[:block.YAML.End]
	doc := tree.ParseYAML(header, block.YAML)
	if doc.Broken() {
		header = quoteLooseValues(header, path.Ext(file) == ".mdc")
		doc = tree.ParseYAML(header, text.Span{Start: block.YAML.Start, End: len(header)})
		src.text = header + src.text[block.YAML.End:]
	}
	if p.parsed(src, doc) == nil || slices.ContainsFunc(keys, func(key string) bool { return !p.isReadable(src, src.get(key)) }) {
		return nil
	}
	return src
}

// quoteLooseValues quotes what is no YAML and yet is the usual way to write these keys, as in "globs: *.ts" or "- **/*.ts".
// Cursor's editor writes a rule's description without quotes too, whatever it holds.
func quoteLooseValues(header string, isCursorRule bool) string {
	loose := `argument-hint: *\S.*|(globs|paths): *[*{].*| *- +\*[*.].*`
	if isCursorRule {
		loose += `|description: *[^\s"'|>\[].*|globs: *["'].*`
	}
	lead := regexp.MustCompile(`^( *-|[^:]*:)`)
	return regexp.MustCompile(`(?m)^(`+loose+`)$`).ReplaceAllStringFunc(header, func(line string) string {
		end := len(lead.FindString(line))
		return line[:end] + " " + tree.QuoteJSON(strings.TrimSpace(line[end:]))
	})
}

// isReadable reports whether a member of a frontmatter, which may be nil, has a value of the kind that its key needs.
// One that has not becomes a malformed item, since a rule whose globs were misread would apply everywhere.
func (p *planner) isReadable(src *source, member *tree.Node) bool {
	if _, isSwitch := boolean(member); member == nil || member.Is(tree.Null) || isSwitch && slices.Contains(switches, member.Name()) {
		return true
	}
	switch name := member.Name(); {
	case slices.Contains(switches, name):
		return p.expect(src, member, tree.Bool)
	case slices.Contains(lists, name):
		return (member.Is(scalar) || p.expect(src, member, tree.Array)) &&
			!slices.ContainsFunc(member.Items, func(item *tree.Node) bool { return !item.Is(scalar|tree.Null) && !p.expect(src, item, tree.String) })
	}
	return member.Is(scalar) || p.expect(src, member, tree.String)
}

var (
	switches = []string{"alwaysApply", "readonly", "disable-model-invocation", "user-invocable"}
	lists    = []string{"paths", "globs", "tools", "disallowedTools", "skills"}
)

// boolean reads a switch, which people also write in quotes.
func boolean(node *tree.Node) (value, isSet bool) {
	if value, err := strconv.ParseBool(node.Str()); err == nil {
		return value, true
	}
	return node.Boolean()
}

func isOn(node *tree.Node) bool {
	value, _ := boolean(node)
	return value
}

func isOff(node *tree.Node) bool {
	value, isSet := boolean(node)
	return isSet && !value
}

// lostKeys names the keys of a frontmatter that nothing has claimed.
func (s *source) lostKeys() (losses []string) {
	if s.take("hooks") != nil {
		losses = []string{`its "hooks" are not moved, so they guard nothing`}
	}
	var keys []string
	for _, member := range s.root.Members() {
		if !s.claimed[member] {
			keys = append(keys, member.Name())
		}
	}
	return append(losses, lost(keys)...)
}
