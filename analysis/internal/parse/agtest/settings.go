package agtest

import (
	"path/filepath"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

const noUseForSettings = `"settings" has no effect, since only a PreToolUse call has a verdict`

// settings reads the value of "settings". A file that is missing or wrong must not pass for a new install.
func (p *parser) settings(n *tree.Node) *model.CaseSettings {
	if n.Is(tree.Object) {
		return &model.CaseSettings{File: p.File, Node: n}
	}
	name := p.workspacePath(n)
	if name == "" {
		return nil
	}
	if known, read := p.settingsRead[n]; read {
		return known
	}
	p.refer(n, name)
	file := &model.File{FileInfo: model.FileInfo{Path: filepath.Join(p.Workspace, name), Kind: model.KindCLISettings}}
	source, err := p.FS.Read(file.Path)
	if p.settingsRead[n] = nil; err != nil {
		p.invalid(n.Inner(), "cannot read "+text.Quote(name)+": "+disk.Cause(err), "name a file that has the keys of settings.json, from the workspace root")
		return nil
	}
	file.Text = strings.TrimPrefix(source, "\uFEFF")
	file.Doc = tree.ParseJSON(file.Text)
	file.SchemaErrors = tree.Check(file.Tree(), antigravity.CLISettingsFormat.Schema)
	if err := file.Err(name); err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		p.invalid(n.Inner(), text.Quote(name)+" does not hold valid settings", first)
		return nil
	}
	p.settingsRead[n] = &model.CaseSettings{File: file, Node: file.Tree()}
	return p.settingsRead[n]
}
