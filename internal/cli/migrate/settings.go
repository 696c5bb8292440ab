package migrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
)

// readSettings returns the product's JSON files that can be parsed.
func (p *planner) readSettings() (settings []*source) {
	for _, file := range p.from.Settings {
		if !p.stat(file).Exists() {
			continue
		}
		src := p.read(file)
		if src == nil || p.parsed(src, tree.ParseJSON(src.text)) == nil {
			continue
		}
		// Those of a hook or a server are checked when it is moved.
		for _, path := range strings.Fields(`env disableAllHooks hooksConfig.enabled hooksConfig.disabled contextFileName context.fileName
			disabledMcpjsonServers disabledMcpServers mcp.allowed mcp.excluded permissions.defaultMode general.defaultApprovalMode`) {
			if member := src.get(strings.Split(path, ".")...); member != nil {
				p.hasRightKinds(src, member)
			}
		}
		settings = append(settings, src)
	}
	return settings
}

const scalar = tree.String | tree.Number | tree.Bool

// kindsOf returns what the value of a member may be, and what may be inside it. 0 stands for anything.
func kindsOf(member *tree.Node) (own, inside tree.Kind) {
	switch member.Name() {
	case "type", "name", "command", "matcher", "if", "shell", "cwd", "url", "httpUrl", "serverUrl", "authProviderType", "clientId",
		"defaultMode", "defaultApprovalMode":
		return tree.String, 0
	case "timeout":
		return tree.Number | tree.String, 0
	case "loop_limit":
		return tree.Number, 0
	case "enabled", "trust", "async", "asyncRewake", "failClosed", "disableAllHooks":
		return tree.Bool, 0
	case "args":
		return tree.Array, scalar
	case "env", "headers":
		return tree.Object, scalar
	case "oauth", "auth":
		return tree.Object, 0
	case "includeTools", "excludeTools", "disabledTools", "fileName", "contextFileName", "allowed", "excluded", "disabledMcpjsonServers", "disabledMcpServers":
		return tree.Array | tree.String, tree.String
	case "disabled":
		if member.Parent.Name() == "hooksConfig" {
			return tree.Array, tree.String
		}
		return tree.Bool, 0
	}
	return 0, 0
}

// hasRightKinds reports whether these members can be read. The first that cannot becomes a malformed item, since
// a switch or a condition that was misread would be lost in silence.
func (p *planner) hasRightKinds(src *source, members ...*tree.Node) bool {
	isWrong := func(node *tree.Node, kind tree.Kind) bool {
		return kind != 0 && !node.Is(tree.Null) && !p.expect(src, node, kind)
	}
	return !slices.ContainsFunc(members, func(member *tree.Node) bool {
		own, inside := kindsOf(member)
		return isWrong(member, own) || inside != 0 && slices.ContainsFunc(member.Items, func(node *tree.Node) bool { return isWrong(node, inside) })
	})
}

// expect reports whether a part is there and of a kind. One of another kind becomes a malformed item.
func (p *planner) expect(src *source, node *tree.Node, kind tree.Kind) bool {
	if node != nil && !node.Is(kind|tree.Null) {
		item := p.itemAt(src, node, keyPath(node))
		item.malformed(item.Line, fmt.Sprintf("it is %s, and should be %s", node.Kind, kind))
	}
	return node.Is(kind)
}

// keyPath names a part of a file, as in hooks.Stop.0.
func keyPath(node *tree.Node) string {
	return text.Mask(strings.NewReplacer("/", ".", "~1", "/", "~0", "~").Replace(strings.TrimPrefix(node.Pointer(), "/")))
}

// unclaimed returns the outermost parts below a node of which nothing was claimed.
func (s *source) unclaimed(node *tree.Node) (parts []*tree.Node) {
	if s.claimed[node] {
		return nil
	}
	whole := true
	for _, inner := range node.Items {
		below := s.unclaimed(inner)
		whole, parts = whole && len(below) == 1 && below[0] == inner, append(parts, below...)
	}
	if whole && node != s.root {
		return []*tree.Node{node}
	}
	return parts
}

// isReplaced reports whether a later member has the same key.
func isReplaced(node *tree.Node) bool { return node.Key != nil && node != node.Parent.Get(node.Name()) }
