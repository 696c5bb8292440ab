package agtest

import (
	"github.com/aglint/aglint/analysis/internal/syntax/shell"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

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
