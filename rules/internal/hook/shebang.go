package hook

import (
	"path"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

var hookShebangInvalid = hookRule("hook-shebang-invalid", "script is run directly but its #! line is missing or misspelt", lint.Error, func(p *lint.Pass) {
	for s := range presentScripts(p) {
		if !p.Target.OnUnix() || s.Interpreter != "" || s.isForWindows() {
			continue
		}
		src, _ := p.FS.Read(s.ref.Path) // what cannot be read shows nothing
		programs := model.ShebangPrograms(src)
		if interpreter := interpreterFor[path.Ext(s.Path)]; interpreter != "" && len(programs) == 0 && strings.TrimSpace(src) != "" {
			f := s.failure(p, text.Quote(s.Path)+" does not start with #!")
			f.Help = "the shell reads it as shell code: make its very first line " + text.Quote("#!/usr/bin/env "+interpreter) + ", or name its interpreter in the command"
			reportInHook(p, s.handler.Hook, f)
		}
		for i, program := range programs {
			if meant := meantProgram(program, i == 0); meant != program {
				reportInHook(p, s.handler.Hook, lint.Finding{
					Severity: lint.Warning, Span: s.ref.Span, Help: "did you mean " + text.Quote(meant) + "?",
					Message: "the #! line of " + text.Quote(s.Path) + " names " + text.Quote(program) + ", so the script probably cannot start",
				})
				break
			}
		}
	}
})

// interpreterFor holds the kinds of script that a shell cannot run by itself.
var interpreterFor = map[string]string{".py": "python3", ".js": "node", ".mjs": "node", ".cjs": "node", ".rb": "ruby"}

// meantProgram corrects a program of a #! line. The first is not looked for on PATH, so it needs its folder.
func meantProgram(program string, needsFolder bool) string {
	folder, name := path.Split(program)
	if suggestion := model.SuggestProgram(name); suggestion != "" {
		name = suggestion
	} else if name == "evn" {
		name = "env"
	}
	switch {
	case folder == "" && needsFolder && name == "env", slices.Contains([]string{"usr/bin/", "/user/bin/", "/urs/bin/", "/usr/bni/"}, folder):
		folder = "/usr/bin/"
	case folder == "" && needsFolder:
		folder = "/usr/bin/env "
	case folder == "bin/":
		folder = "/bin/"
	}
	return folder + name
}
