package loader

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

func (s summarizer) servers() {
	f, all := s.file, s.file.Tree().Get("mcpServers")
	var nodes []*tree.Node
	for _, server := range f.Servers().List {
		nodes = append(nodes, server.Node)
	}
	nodes = slices.Concat(nodes, all.Members(), f.Servers().Unwrapped)
	s.items = make([]Item, 0, len(nodes)) // so that the items do not move
	items, last := map[*tree.Node]*Item{}, all.ByName()
	for _, node := range nodes {
		if items[node] == nil && (node.Is(tree.Object) || !node.Is(tree.Null) && !model.IsCommentKey(node.Name())) {
			items[node] = s.add("server", node.Name())
		}
	}
	for _, p := range f.SchemaErrors {
		node := p.Node
		for node != nil && items[node] == nil {
			node = node.Parent
		}
		if node != nil && p.Consequence.Level == tree.Error {
			status := Unsure
			if p.Consequence == antigravity.MCPServer.Wrong || p.Consequence == antigravity.ServerWithoutTransport {
				status = Skipped
			}
			p.Consequence = tree.Consequence{}
			items[node].lower(Verdict{Status: status, Reason: p.Message()})
		}
	}
	for _, server := range f.Servers().List {
		if describeServer(items[server.Node], server, f.Plugin != ""); last[server.Node.Name()] != server.Node {
			items[server.Node].lower(skipped("a later server of the same name replaces it"))
		}
	}
}

// describeServer shows no argument but a script, and no whole URL, which may hold a credential.
func describeServer(item *Item, s *model.Server, inPlugin bool) {
	switch {
	case s.Disabled:
		item.lower(off(`"disabled" is true`))
	case s.URL != nil:
		authority, _ := model.HostOf(s.URL.Text)
		authority, _, _ = strings.Cut(authority[strings.LastIndexByte(authority, '@')+1:], "?")
		item.Detail = "at " + text.Quote(authority)
	case len(s.Words) == 0:
		item.lower(skipped(`it has neither a "command" nor a "serverUrl"`))
	default:
		describeProgram(item, &s.Program)
	}
	if len(s.Node.Get("variables").Elements()) > 0 && inPlugin && !s.Disabled {
		item.Detail += "; the plugin is off until its variables are set"
	}
}

func describeProgram(item *Item, p *model.Program) {
	executable := strings.TrimSpace(p.Words[0].Text)
	if p.IsLine {
		executable, _, _ = strings.Cut(executable, " ")
		item.lower(unsure("its command is a whole command line, not one executable"))
	}
	if len(p.Scripts) > 0 && !p.Scripts[0].Executed && !p.IsLine {
		executable += " " + p.Scripts[0].Written
	}
	item.Detail = "runs " + text.Quote(executable)
	for _, s := range p.Scripts {
		if s.Presence == model.Missing && s.Guessed {
			item.lower(unsure(text.Quote(s.Written) + " is not in the workspace"))
		} else if s.Presence == model.Missing {
			item.lower(skipped("it cannot start, since " + text.Quote(s.Written) + " does not exist"))
		}
	}
}

func (s summarizer) sidecar(item *Item) {
	root, sidecar := s.file.Tree(), s.file.Sidecar()
	if s.sidecarID = sidecar.ID; sidecar.Schedule != nil {
		for _, fault := range sidecar.Schedule.Faults {
			if fault.Level == tree.Error {
				item.lower(skipped(fault.Text))
			} else if fault.Level == tree.Warning && fault.Kind == model.CronUndocumented {
				item.lower(unsure(fault.Text))
			}
		}
	}
	switch {
	case root.Get("command").Str() != "" && root.Get("builtin").Str() != "":
		item.lower(skipped(`it has both "command" and "builtin"`))
	case len(sidecar.Words) == 0:
		item.lower(skipped("it has no command to run"))
	default:
		if describeProgram(item, &sidecar.Program); sidecar.Agent.StartsConversation() {
			item.Detail = "starts a conversation"
		}
	}
	if root.Get("disabled").True() {
		s.verdict.lower(off(`"disabled" is true`))
	}
}
