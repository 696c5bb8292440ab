package lsp

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/ide"
	"github.com/aglint/aglint/internal/model"
)

// node is a part of the answer to aglint/loaded: a group, or one thing that Antigravity loads or skips.
type node struct {
	Label    string             `json:"label"`
	Detail   string             `json:"detail"` // why it does not load, or else what it does
	Kind     string             `json:"kind"`   // "" for a group
	Status   loader.Status      `json:"status"`
	Location *protocol.Location `json:"location,omitzero"`
	Children []*node            `json:"children"`
}

// child returns the group with this label, and adds it if there is none.
func (n *node) child(label string, status loader.Status) *node {
	i := slices.IndexFunc(n.Children, func(c *node) bool { return c.Label == label })
	if i < 0 {
		i, n.Children = len(n.Children), append(n.Children, &node{Label: label, Status: status})
	}
	return n.Children[i]
}

var statusLabels = map[loader.Status]string{
	loader.Skipped: "Skipped", loader.Unsure: "May not load", loader.Off: "Turned off", loader.Elsewhere: "Not loaded from here", loader.Loads: "Loads",
}

// loaded groups things by what becomes of them, the worst first, and those that load by their kind too.
func (s *server) loaded() []*node {
	top, results := &node{}, s.session.Results()
	for _, status := range []loader.Status{loader.Skipped, loader.Unsure, loader.Loads, loader.Off, loader.Elsewhere} {
		for _, r := range results {
			for i, item := range r.Loaded.Items {
				if item = item.Shown(); item.Status != status {
					continue
				}
				workspace := top.child(text.Printable(disk.Display(filepath.Dir(s.options.Dir), r.File.Workspace)), "")
				group := workspace.child(statusLabels[status], status)
				if status == loader.Loads {
					group = group.child(item.Kind, status)
				}
				group.Children = append(group.Children, &node{
					Label: text.Printable(item.Name), Detail: text.Printable(cmp.Or(item.Reason, item.About())),
					Kind: item.Kind, Status: status, Location: new(s.location(r.File, ide.ItemSpan(r.File, i))),
				})
			}
		}
	}
	if len(top.Children) == 1 {
		return top.Children[0].Children
	}
	return append([]*node{}, top.Children...)
}

func (s *server) listLoaded(jsonrpc2.RawMessage) (any, error) { return s.loaded(), nil }

// showLoaded is the tree as a report, for an editor that has no view for it.
func (s *server) showLoaded(*commandParams) (any, error) {
	p := &page{}
	var write func(nodes []*node, indent string)
	write = func(nodes []*node, indent string) {
		for _, n := range nodes {
			p.add(indent, strings.TrimSuffix(strings.TrimSpace(n.Kind+" "+n.Label+": "+n.Detail), ":"))
			write(n.Children, indent+"  ")
		}
	}
	if write(s.loaded(), ""); len(p.lines) == 0 {
		p.add("Antigravity finds nothing to load here.")
	}
	return s.showPage("loaded", p), nil
}

// workspaceSymbols finds hooks, skills, rules and the like, and cases, whose names hold the letters of the query in order.
func (s *server) workspaceSymbols(params *protocol.WorkspaceSymbolParams) (any, error) {
	const most = 1000
	symbols := []protocol.SymbolInformation{}
	add := func(f *model.File, span text.Span, name, kind string, icon protocol.SymbolKind) {
		if name != "" && len(symbols) < most && holdsInOrder(strings.ToLower(name), strings.ToLower(params.Query)) {
			base := protocol.BaseSymbolInformation{Name: text.Printable(name), Kind: icon, ContainerName: &kind}
			symbols = append(symbols, protocol.SymbolInformation{BaseSymbolInformation: base, Location: s.location(f, span)})
		}
	}
	for _, r := range s.session.Results() {
		for i, item := range r.Loaded.Items {
			add(r.File, ide.ItemSpan(r.File, i), item.Shown().Name, item.Kind, protocol.SymbolKindModule)
		}
		for _, c := range r.File.Cases() {
			add(r.File, c.Node.Head(), text.Mask(c.Name), "case", protocol.SymbolKindFunction)
		}
	}
	return symbols, nil
}

func holdsInOrder(s, letters string) bool {
	for _, letter := range letters {
		var found bool
		if _, s, found = strings.Cut(s, string(letter)); !found {
			return false
		}
	}
	return true
}
