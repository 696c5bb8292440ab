package machine

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

var programMissing = rule("machine-program-missing", "program of a hook, a server or a sidecar is not installed here", lint.Error,
	model.KindHooks|model.KindScript|model.KindMCP|model.KindSidecar, checkPrograms)

func checkPrograms(p *lint.Pass) {
	switch {
	case p.Kind == model.KindScript:
		checkScript(p)
	case !p.Loaded.Active():
	case p.Hooks() != nil:
		for _, h := range p.Loaded.Handlers(p.File) {
			checkHandler(p, h)
		}
	case p.Servers() != nil:
		for i, server := range p.Servers().List {
			if p.Loaded.Items[i].Active() {
				checkStarted(p, &server.Program, server.Node, "the server "+text.Quote(server.Node.Name()))
			}
		}
	case p.Sidecar() != nil && p.Loaded.Items[0].Active() && p.Sidecar().Agent == nil:
		checkStarted(p, &p.Sidecar().Program, p.Tree(), "the sidecar")
	}
}

// missing words a finding on a program that is not here.
func missing(span text.Span, program, consequence string) lint.Finding {
	if filepath.IsAbs(program) || path.IsAbs(program) {
		return lint.Finding{Span: span, Message: text.Quote(program) + " is not on this machine, so " + consequence, Help: "install it, or name it without a folder so that it is looked for on PATH"}
	}
	f := lint.Finding{Span: span, Message: text.Quote(program) + " is not on PATH here, so " + consequence, Help: "install it, or write its full path"}
	if nearest := model.SuggestProgram(program); nearest != "" {
		f.Help = "did you mean " + text.Quote(nearest) + "?"
	}
	return f
}

func checkHandler(p *lint.Pass, h *model.Handler) {
	consequence := "the hook fails"
	if h.Event == antigravity.PreToolUse {
		consequence = "the hook fails and blocks every call that it matches"
	}
	report := func(use *model.Script, program string) {
		f := missing(h.Command.Sub(use.Span.Start, use.Span.End), program, consequence)
		if use.Choice != 0 || use.Fallback || use.ExitIgnored {
			f = missing(f.Span, program, "this part of the hook does nothing")
			f.Severity = lint.Warning
		}
		p.Report(f)
	}
	isHere := func(use *model.Script) bool { return p.Machine.Installed(use.Path) }
	for _, use := range h.Shell.Programs {
		isAlternative := func(other *model.Script) bool { return use.Choice != 0 && other.Choice == use.Choice && isHere(other) }
		// A script that lies beside hooks.json only lacks its "./", which another rule reports.
		if !use.Guarded && !isHere(use) && !slices.ContainsFunc(h.Shell.Programs, isAlternative) && !p.FS.Stat(filepath.Join(p.Dir(), use.Path)).Exists() {
			report(use, use.Path)
		}
	}
	for i, use := range h.Shell.Scripts {
		if use.Interpreter == "" {
			if program := missingInterpreter(p, h.Scripts[i]); program != "" {
				report(use, program)
			}
		}
	}
}

var mayChangePath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bPATH=|\beval\s|nvm|activate|profile|shrc`) })

// checkScript looks only for well-known programs, since any other name may be a function of a file that the script loads.
func checkScript(p *lint.Pass) {
	runs := slices.ContainsFunc(p.Traces(), func(t *model.Trace) bool { return t.Enabled && slices.Contains(p.Machine.Hooks, t.Command.Path) })
	if !runs || mayChangePath().MatchString(p.Text) || antigravity.DefaultTarget().OnWindows() { // there, a shell brings a PATH of its own
		return
	}
	reported := map[string]bool{}
	for _, call := range p.Calls {
		if call.IsBare && model.IsUsualProgram(call.Name) && !reported[call.Name] && !p.Machine.Installed(call.Name) {
			f := missing(call.Span, call.Name, "the script goes wrong where it uses it")
			f.Severity, reported[call.Name] = lint.Warning, true
			p.Report(f)
		}
	}
}

// missingInterpreter returns the program that the first line of a script names, if it is not here.
func missingInterpreter(p *lint.Pass, script *model.Reference) string {
	if !script.Exists() || antigravity.DefaultTarget().OnWindows() {
		return ""
	}
	content, _ := p.FS.Read(script.Path) // a program too large to read is no script
	programs := model.ShebangPrograms(content)
	if len(programs) == 0 || p.Machine.Installed(programs[len(programs)-1]) {
		return ""
	}
	return programs[len(programs)-1]
}

// checkStarted checks a program that is started with no shell. owner is the object that holds its "env".
func checkStarted(p *lint.Pass, program *model.Program, owner *tree.Node, subject string) {
	if len(program.Words) == 0 || program.IsLine {
		return
	}
	for _, script := range program.Scripts { // plain checking leaves those of a global server unknown
		if script.Presence == model.Unknown && filepath.IsAbs(script.Written) && !strings.ContainsAny(script.Written, "$%") &&
			p.FS.Stat(filepath.Clean(script.Written)).Presence == model.Missing {
			f := missing(script.Span, script.Written, subject+" cannot start")
			f.Help = "correct the path, or put the file there"
			p.Report(f)
			return
		}
	}
	word := program.Words[0]
	name := word.Text
	// No source says whether a PATH in "env" counts.
	onOwnPath := slices.ContainsFunc(filepath.SplitList(owner.Get("env").Get("PATH").Str()), func(dir string) bool {
		return filepath.IsAbs(dir) && p.Machine.Installed(filepath.Join(dir, name))
	})
	switch {
	case len(program.Scripts) > 0 && program.Scripts[0].Executed:
		name = missingInterpreter(p, program.Scripts[0].Reference)
	case strings.Contains(name, "${"), strings.ContainsAny(name, `/\`) && !filepath.IsAbs(name) && !path.IsAbs(name), onOwnPath, p.Machine.Installed(name):
		return
	}
	if name != "" {
		p.Report(missing(word.Inner(), name, subject+" cannot start"))
	}
}
