package list

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

func (b *builder) servers(f *model.File) {
	all := f.Tree().Get("mcpServers")
	items, last := map[*tree.Node]*Item{}, lastOfName(all)
	for _, node := range slices.Concat(all.Members(), f.Servers().Unwrapped) {
		if node.Is(tree.Object) || !node.Is(tree.Null) && !model.IsRemarkKey(node.Name()) {
			name := node.Name()
			if manifest := b.manifests[f.Plugin]; manifest != nil {
				name = manifest.Name + "_" + name
			}
			items[node] = b.add(f, "server", name)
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
			items[node].lower(verdict{status, p.Message()})
		}
	}
	for _, s := range f.Servers().List {
		if describeServer(items[s.Node], s); last[s.Node.Name()] != s.Node {
			items[s.Node].lower(skipped("a later server of the same name replaces it"))
		}
	}
}

// describeServer shows no argument but a script, and no whole URL, which may hold a credential.
func describeServer(item *Item, s *model.Server) {
	switch {
	case s.Disabled:
		item.lower(verdict{Off, `"disabled" is true`})
	case s.URL != nil:
		authority, _ := model.HostOf(s.URL.Text)
		authority, _, _ = strings.Cut(authority[strings.LastIndexByte(authority, '@')+1:], "?")
		item.Detail = "at " + text.Quote(authority)
	case len(s.Words) == 0:
		item.lower(skipped(`it has neither a "command" nor a "serverUrl"`))
	default:
		describeProgram(item, &s.Program)
	}
	if len(s.Node.Get("variables").Elements()) > 0 && item.Plugin != "" && !s.Disabled {
		item.Detail += "; the plugin is off until its variables are set"
	}
}

func describeProgram(item *Item, p *model.Program) {
	executable := strings.TrimSpace(p.Words[0].Text)
	if p.IsLine {
		executable, _, _ = strings.Cut(executable, " ")
		item.lower(verdict{Unsure, "its command is a whole command line, not one executable"})
	}
	if len(p.Scripts) > 0 && !p.Scripts[0].Executed && !p.IsLine {
		executable += " " + p.Scripts[0].Written
	}
	item.Detail = "runs " + text.Quote(executable)
	for _, s := range p.Scripts {
		if s.Presence == model.Missing && s.Guessed {
			item.lower(verdict{Unsure, text.Quote(s.Written) + " is not in the workspace"})
		} else if s.Presence == model.Missing {
			item.lower(skipped("it cannot start, since " + text.Quote(s.Written) + " does not exist"))
		}
	}
}

func (b *builder) sidecar(item *Item, f *model.File) {
	s := f.Sidecar()
	if s.Schedule != nil {
		b.schedule(item, s.Schedule)
	}
	switch {
	case f.Tree().Get("command").Str() != "" && f.Tree().Get("builtin").Str() != "":
		item.lower(skipped(`it has both "command" and "builtin"`))
	case len(s.Words) == 0:
		item.lower(skipped("it has no command to run"))
	default:
		if describeProgram(item, &s.Program); s.Agent.StartsConversation() {
			item.Detail = "starts a conversation"
		}
	}
	switch enabled := b.config.SidecarEntry(s, b.manifests[f.Plugin]).Get("enabled").True(); {
	case f.Tree().Get("disabled").True():
		item.lower(verdict{Off, `"disabled" is true`})
	case enabled || f.Scope == model.NotInstalled:
	case f.Scope == model.Global:
		item.lower(verdict{Off, "not enabled in ~/" + antigravity.GlobalRoot + "/config.json"})
	default:
		item.lower(verdict{Unsure, "only the sidecars in ~/" + antigravity.GlobalRoot + " are documented to start, once config.json enables them"})
	}
}

func (b *builder) schedule(item *Item, s *model.Schedule) {
	for _, fault := range s.Faults {
		if fault.Level == tree.Error {
			item.lower(skipped(fault.Text))
		} else if fault.Level == tree.Warning && fault.Kind == model.CronUndocumented {
			item.lower(verdict{Unsure, fault.Text})
		}
	}
	if s.English == "" {
		return
	}
	item.Schedule = &Schedule{Cron: s.Node.Text, English: s.English, Zone: s.Zone}
	if runs := s.Runs(b.Now, 1); len(runs) > 0 {
		item.Schedule.Next = runs[0]
	}
}
