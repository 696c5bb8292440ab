package agtest

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/aglint/aglint/analysis/internal/syntax/shell"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// The folders that a path may start at. The first is where a plain path starts.
var (
	inWorkspace = []string{"${workspace}"}
	inSandbox   = []string{"${workspace}", "${home}", "${artifacts}"}
)

// workspacePath reads the path of a file on disk.
func (p *parser) workspacePath(n *tree.Node) string { return p.confined(n, p.word(n), inWorkspace) }

// sandboxPath reads the path of a file in the sandbox. It may be a key.
func (p *parser) sandboxPath(n *tree.Node) string {
	if !n.IsText() {
		return ""
	}
	if n.Text == "" {
		p.invalid(n.Span, "the path is empty", "name a file, from the workspace root")
	}
	return p.confined(n, n.Text, inSandbox)
}

// confined cleans a path and refuses one that leaves its folder. Only a folder other than the workspace stays written.
func (p *parser) confined(n *tree.Node, written string, starts []string) string {
	if written == "" {
		return ""
	}
	rest, prefix := strings.ReplaceAll(written, `\`, "/"), ""
	if first, after, _ := strings.Cut(rest, "/"); slices.Contains(starts, first) {
		if rest = "./" + after; first != starts[0] {
			prefix = first + "/"
		}
	}
	rest = path.Clean(rest)
	first, _, _ := strings.Cut(rest, "/")
	help := "paths start at the workspace root"
	if len(starts) > 1 {
		help += ", or at " + text.List(starts[1:], "or")
	}
	switch isDrive := len(first) == 2 && first[1] == ':'; {
	case first == "" || first == ".." || first == "~" || isDrive:
		p.invalid(n.Inner(), text.Quote(written)+" is outside the workspace", help)
	case strings.Contains(rest, "${"):
		p.invalid(n.Inner(), text.Quote(written)+" holds a variable that a path cannot have here", help)
	case rest == "." || strings.Contains(rest, "\x00"):
		p.invalid(n.Inner(), text.Quote(written)+" does not name a file", help)
	default:
		return prefix + rest
	}
	return ""
}

// glob refuses a malformed pattern, which would match nothing and so satisfy "count: 0".
func (p *parser) glob(n *tree.Node, pattern string) string {
	if !doublestar.ValidatePattern(pattern) {
		p.invalid(n.Inner(), text.Quote(n.Text)+" is not a valid glob", "close each [ and {")
	}
	return pattern
}

// refer lets an editor follow and rename a path that n holds as it is.
func (p *parser) refer(n *tree.Node, file string) {
	if file == "" {
		return
	}
	start := strings.Index(n.Text, file)
	if start < 0 {
		return
	}
	end := start + len(file)
	r := &model.Reference{Span: n.Sub(start, end), Written: file}
	r.Rewrite = func(other string) text.Edit { return n.Replace(start, end, other) }
	r.Resolve(p.FS, p.Workspace)
	p.References = append(p.References, r)
}

// referToScripts lets an editor follow and rename the scripts of a command. A missing one may be among the case's own files.
func (p *parser) referToScripts(run *tree.Node) {
	const mostParsed = 256 << 10 // bytes of a file's commands
	if p.shellSpent += len(run.Text); p.shellSpent > mostParsed {
		return
	}
	for _, s := range shell.Parse(run.Text).Scripts {
		ref := shell.Locate(s, p.FS, p.Workspace, func(string) string { return "" })
		if s.OnPath || !ref.Exists() {
			continue
		}
		ref.Role, ref.Span = model.ScriptReference, run.Sub(s.Span.Start, s.Span.End)
		if s.Rewrite != nil {
			ref.Rewrite = func(to string) text.Edit {
				edit := s.Rewrite(to)
				return run.Replace(edit.Span.Start, edit.Span.End, edit.New)
			}
		}
		p.References = append(p.References, ref)
	}
}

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
	file.Text = strings.TrimPrefix(source, text.BOM)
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
