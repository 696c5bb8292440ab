package agtest

import (
	"regexp"
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
)

// folders are what ${workspace}, ${home} and ${artifacts} stand for. An empty one is left as it is written.
type folders struct{ root, home, artifacts string }

func (f folders) expandWith(s string, quote func(string) string) string {
	if !strings.Contains(s, "${") {
		return s
	}
	var pairs []string
	for _, pair := range [][2]string{{"${workspace}", f.root}, {"${home}", f.home}, {"${artifacts}", f.artifacts}} {
		if pair[1] != "" {
			pairs = append(pairs, pair[0], quote(pair[1]))
		}
	}
	return strings.NewReplacer(pairs...).Replace(s)
}

func (f folders) expand(s string) string { return f.expandWith(s, func(s string) string { return s }) }

func (f folders) expandRegexp(re *regexp.Regexp) *regexp.Regexp {
	if pattern := f.expandWith(re.String(), regexp.QuoteMeta); pattern != re.String() {
		if expanded, err := regexp.Compile(pattern); err == nil {
			return expanded
		}
	}
	return re
}

// value returns n as JSON data, with the folders put into its strings.
func (f folders) value(n *tree.Node) any {
	switch {
	case n.Is(tree.Object):
		return f.members(n)
	case n.Is(tree.Array):
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = f.value(item)
		}
		return items
	case n.Is(tree.String):
		return f.expand(n.Text)
	}
	return n.Value()
}

// members returns the members of several objects, any of which may be nil. A later one wins.
func (f folders) members(objects ...*tree.Node) map[string]any {
	members := map[string]any{}
	for _, object := range objects {
		for _, m := range object.Members() {
			members[m.Name()] = f.value(m)
		}
	}
	return members
}
