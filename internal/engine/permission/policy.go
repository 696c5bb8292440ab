package permission

import (
	"slices"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Policy is all that decides a call apart from hooks. With only its System and Folders set, it is that of a new install.
type Policy struct {
	System
	Folders
	Rules   []*Rule
	Servers []string // the MCP servers that are known, as rules name them
	Assumes []string // what every verdict rests on, each a clause

	settings Place // the object that holds the modes
}

// SettingsFiles are those whose rules a CLI session pools, with their paths below the home folder.
var SettingsFiles = []struct {
	Path string
	Kind model.Kind
}{
	{antigravity.CLISettings, model.KindCLISettings}, {antigravity.SharedSettings, model.KindUserConfig}, {antigravity.DefaultProject, model.KindProject},
}

// Read adds one of SettingsFiles.
func (p *Policy) Read(file *model.File) {
	since := file.Kind.Info().Format.BOM.Since
	if file.ReadError != nil || file.Doc.Broken() || !file.Tree().Is(tree.Object) || file.BOM != "" && p.Version < since {
		p.Assumes = append(p.Assumes, "Antigravity goes on without "+text.Printable(file.Path)+", which it cannot read; aglint --global says why")
		return
	}
	if len(file.Doc.Errors) > 0 {
		p.Assumes = append(p.Assumes, "Antigravity reads "+text.Printable(file.Path)+", though it is not strict JSON")
	}
	if file.Kind == model.KindCLISettings {
		p.ReadSettings(Place{file, file.Tree()})
	} else {
		p.Rules = append(p.Rules, RulesOf(file, p.System)...)
	}
}

// ReadSettings adds an object that has the keys of the CLI's settings.json.
func (p *Policy) ReadSettings(settings Place) {
	p.settings = settings
	p.Rules = append(p.Rules, parseLists(settings.File, settings.Node.Get("permissions"), p.System)...)
	for _, key := range []string{antigravity.AgentModeKey, antigravity.ToolPermissionKey, antigravity.SandboxKey, antigravity.OutsideAccessKey, "permissions"} {
		node := settings.Node.Get(key)
		if node == nil || node.Is(tree.Null) {
			continue
		}
		if len(tree.Check(node, antigravity.CLISettingsFormat.Schema.Field(key).Schema)) > 0 {
			p.Assumes = append(p.Assumes, "Antigravity goes on without what is not valid in "+key+"; aglint --global says what that is")
		}
	}
}

// choice returns a setting that has one of its valid values, or nil.
func (p *Policy) choice(key string) *tree.Node {
	node := p.settings.Node.Get(key)
	if node.Is(tree.String) && slices.Contains(antigravity.CLISettingsFormat.Schema.Field(key).Schema.EnumValues(), node.Text) {
		return node
	}
	return nil
}

// UsesSandbox reports whether commands run in Antigravity's sandbox, unless they ask to leave it.
func (p *Policy) UsesSandbox() bool {
	return p.modes()[0].auto || p.settings.Node.Get(antigravity.SandboxKey).True()
}

// coverage is what one list says of a request.
type coverage struct {
	match
	resource resource // the one that decided
}

// bestFor returns the surest match of a list on one resource.
func (p *Policy) bestFor(list string, req *request, res resource) (best match) {
	for _, r := range p.Rules {
		if r.List != list {
			continue
		}
		m := req.matchOne(r, res)
		if m.level == certain && list != Allow && r.from(model.KindCLISettings) && p.projectAllows(req, res) {
			m = m.doubted("it is not known whether a project's allow rule lifts a global one")
		}
		if best = best.or(m); best.level == certain {
			break
		}
	}
	return best
}

func (p *Policy) projectAllows(req *request, res resource) bool {
	return slices.ContainsFunc(p.Rules, func(r *Rule) bool {
		return r.List == Allow && r.from(model.KindProject) && req.matchOne(r, res).level > no
	})
}

// stops returns how a deny or ask list covers a request: one resource is enough.
func (p *Policy) stops(list string, req *request) (c coverage) {
	for _, res := range req.resources {
		if m := p.bestFor(list, req, res); m.level > c.level {
			c = coverage{m, res}
		}
	}
	return c
}

// allows returns how the allow list covers a request: it needs every resource.
func (p *Policy) allows(req *request) (c coverage) {
	for i, res := range req.resources {
		if m := p.bestFor(Allow, req, res); i == 0 || m.level < c.level {
			c = coverage{m, res}
		}
	}
	return c
}
