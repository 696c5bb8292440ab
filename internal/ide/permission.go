package ide

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/engine/permission"
)

// permissionMarkup says in English what a permission rule matches, and what it does not.
func permissionMarkup(node *tree.Node, ctx Context) Markup {
	list := node.Parent.Name()
	if strings.Contains(node.Text, "${") && !isInSettings(node) {
		return nil // a case and a sidecar have variables of their own
	}
	if !slices.Contains(permission.Lists, list) {
		list = permission.Allow // a sidecar's grants
	}
	does, limits := permission.Parse(node.Text, list, permission.SystemOf(ctx.Target)).Describe(code)
	m := markup(does)
	for _, limit := range limits {
		m.item(limit)
	}
	return m
}

func isInSettings(rule *tree.Node) bool {
	lists := rule.Parent.Parent
	return slices.Contains(permission.Lists, rule.Parent.Name()) && lists.Parent.Name() != "settings"
}
