package shared

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

// Sidecars and MCP servers start their programs alike.

// programScripts returns the scripts that the file would run.
func programScripts(p *lint.Pass) []*model.ProgramScript {
	if sidecar := p.Sidecar(); sidecar != nil {
		return sidecar.Scripts
	}
	var scripts []*model.ProgramScript
	for _, server := range p.Servers().List {
		if !server.Disabled {
			scripts = append(scripts, server.Scripts...)
		}
	}
	return scripts
}

func CheckProgramFiles(p *lint.Pass) {
	var speller PathSpeller
	for _, s := range programScripts(p) {
		quoted := text.Quote(s.Written)
		if s.OnPath && s.Rewrite != nil {
			p.Report(lint.Finding{
				Severity: lint.Note, Span: s.Span, Message: quoted + " has no slash, so it may be looked for only on PATH",
				Help: "write " + text.Quote("./"+s.Written), Fixes: lint.SafeFix(`Add "./"`, s.Rewrite("./"+s.Written)),
			})
		}
		if s.Presence != model.Missing {
			continue
		}
		f := lint.Finding{Span: s.Span, Message: quoted + " does not exist", Help: StartsAt(p, s.Base)}
		elsewhere := filepath.IsAbs(s.Written) || !disk.Contains(p.Workspace, s.Path) && !disk.Contains(p.Dir(), s.Path)
		switch {
		case (!elsewhere || p.FS.Stat(s.Base).Exists()) && speller.Suggest(p, s.Reference, &f, p.Dir(), p.Plugin, p.Workspace):
			f.Help = StartsAt(p, s.Base) + "; " + f.Help
		case elsewhere && p.Scope != model.Global:
			f.Severity, f.Message, f.Help = lint.Note, f.Message+" on this machine", "a path outside the repository works only where that file is installed"
		case elsewhere:
			f.Help = ""
		case isBuilt(p, s.Reference):
			f.Severity, f.Help = lint.Note, "it looks like the output of a build or an install, which must run first"
		}
		if s.Guessed && f.Severity == 0 {
			f.Severity = lint.Warning
			f.Message += " in the workspace"
		}
		p.Report(f)
	}
}

func StartsAt(p *lint.Pass, base string) string {
	if p.Kind == model.KindSidecar && base == p.Dir() {
		return "a relative path starts at the sidecar's own folder"
	}
	if base == p.Workspace && p.Scope != model.Global {
		return "a relative path starts at the workspace root"
	}
	return "a relative path starts at " + ShownPath(p, base)
}

func isBuilt(p *lint.Pass, ref *model.Reference) bool {
	for folder := range strings.SplitSeq(path.Dir(ref.Written), "/") {
		if slices.Contains([]string{"node_modules", ".venv", "venv", "vendor", "dist", "build", "target", "out"}, folder) {
			return true
		}
	}
	return p.FS.Ignored(ref.Path) && !p.FS.Ignored(p.Path)
}

func CheckProgramModes(p *lint.Pass) {
	for _, s := range programScripts(p) {
		if s.Executed && !s.OnPath && s.LacksExecBit() && p.Target.OnUnix() && !slices.Contains([]string{".exe", ".cmd", ".bat"}, path.Ext(s.Written)) {
			f := lint.Finding{
				Span: s.Span, Message: text.Quote(s.Written) + " is not executable, so it cannot be started",
				Help:    "run chmod +x on it, or name its interpreter as the command",
				Actions: []lint.Action{{Kind: lint.MakeExecutable, Path: s.Path}},
			}
			if s.Guessed {
				f.Severity = lint.Warning
			}
			p.Report(f)
		}
	}
}

// ReportCommandLine reports an executable's name that holds its arguments too. holder is the object with "args".
func ReportCommandLine(p *lint.Pass, program *model.Program, holder *tree.Node) {
	if !program.IsLine {
		return
	}
	node := program.Words[0]
	f := lint.Finding{
		Severity: lint.Warning, Span: node.Inner(), Message: text.Quote(node.Text) + " is a whole command line, but only a program's name belongs here",
		Help: `give each argument as an item of "args"; for pipes and variables, run "sh" with "-c"`,
	}
	if words := strings.Fields(node.Text); len(words) > 1 && !strings.ContainsAny(node.Text, "|&;<>$`'\"\\*=") && !p.Doc.Broken() {
		f.Fixes = SplitCommandLine(node, words, holder.Get("args"))
	}
	p.Report(f)
}

func SplitCommandLine(node *tree.Node, words []string, args *tree.Node) []lint.Fix {
	const title = "Split it into arguments"
	for i := range words {
		words[i] = tree.QuoteJSON(words[i])
	}
	first, rest := text.Edit{Span: node.Span, New: words[0]}, strings.Join(words[1:], ", ")
	switch {
	case node.Key == nil:
		first.New += ", " + rest
	case args == nil:
		first.New += `, "args": [` + rest + "]"
	case len(args.Elements()) > 0:
		return lint.UnsafeFix(title, first, text.Insert(args.Items[0].Span.Start, rest+", "))
	default:
		return lint.UnsafeFix(title, first, text.Edit{Span: args.Span, New: "[" + rest + "]"})
	}
	return lint.UnsafeFix(title, first)
}

// PathSpeller guesses what missing paths were meant to be. It lists folders, so it gives up after a few.
type PathSpeller struct{ asked int }

// Suggest adds help and a fix to f if the path exists from one of the other folders, or with a typo corrected.
func (s *PathSpeller) Suggest(p *lint.Pass, ref *model.Reference, f *lint.Finding, others ...string) bool {
	const mostAsked, longest = 20, 1 << 10
	if s.asked++; s.asked > mostAsked || len(ref.Written) > longest || filepath.IsAbs(ref.Written) {
		return false
	}
	suggestion := ""
	for _, other := range others {
		if found := filepath.Join(other, ref.Written); suggestion == "" && other != "" && p.FS.Stat(found).Exists() {
			suggestion = found
		}
	}
	if suggestion == "" {
		suggestion = CorrectedPath(p.FS, ref.Path)
	}
	rel, err := filepath.Rel(ref.Base, suggestion)
	if suggestion == "" || err != nil {
		return false
	}
	if rel = filepath.ToSlash(rel); strings.HasPrefix(ref.Written, "./") && !strings.HasPrefix(rel, "../") {
		rel = "./" + rel
	}
	if f.Help = "did you mean " + text.Quote(rel) + "?"; ref.Rewrite != nil {
		f.Fixes = lint.UnsafeFix("Change to "+text.Quote(rel), ref.Rewrite(rel))
	}
	return true
}
