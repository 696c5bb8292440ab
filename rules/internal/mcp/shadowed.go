package mcp

import (
	"reflect"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules/internal/shared"
)

var mcpServerShadowed = &lint.Rule{
	Name:     "mcp-server-shadowed",
	Summary:  "workspace's server has the name of a global one",
	Severity: lint.Warning,
	Kinds:    model.KindMCP,
	Run:      checkShadowed,
}

func checkShadowed(p *lint.Pass) {
	for i, server := range p.Servers().List {
		by := p.Loaded.Items[i].By
		if by == "" || by == p.Loaded.By {
			continue
		}
		name := server.Node.Name()
		f := lint.Finding{
			Span: server.Node.Key.Inner(), Message: "a global server is named " + text.Quote(name) + " too, so this entry probably has no effect",
			Help: "the server that is already running keeps the name; rename this one, or remove the one in " + shared.ShownPath(p, by),
		}
		if global := p.Load(by, model.KindMCP); global != nil {
			if other := global.Tree().Get("mcpServers").Get(name); other != nil {
				f.Related = []lint.Related{p.Relate(global, other.Key.Inner(), "the global server")}
				if reflect.DeepEqual(other.Value(), server.Node.Value()) {
					f.Severity = lint.Note
				}
			}
		}
		p.Report(f)
	}
}
