package skill

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/aglint/aglint/analysis/internal/syntax/markdown"
	"github.com/aglint/aglint/analysis/internal/syntax/shell"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// mayRunScript spares the shell parser all code that could not pass concernsSkill.
func mayRunScript(code string) bool {
	return strings.Contains(code, "scripts/") || strings.Contains(code, "skills/")
}

// noteSample follows a Markdown sample that an inner block closed too early, and reports whether the block is part of one.
func (r *resolver) noteSample(item markdown.Item) bool {
	switch {
	case r.inSample && item.Language == "":
		r.inSample = false // its fence was meant to close the sample
	case item.Language == "markdown" || item.Language == "md":
		r.inSample = strings.Count(item.Span.In(r.file.Text), "```")%2 == 1
	default:
		return false
	}
	return true
}

func (r *resolver) codeBlock(item markdown.Item) {
	switch code := item.Span.In(r.file.Text); item.Language {
	case "", "bash", "sh", "shell", "zsh", "fish", "console", "shell-session", "shellsession", "terminal", "powershell", "pwsh", "ps1":
		if mayRunScript(code) && !strings.Contains(code, "git clone") {
			r.commands(item.Span, mention{form: executed}, item.Language != "")
		}
	}
}

// commands adds the scripts that the code in span runs. Where it is not surely shell, a line that merely
// starts with a path may be a listing of files.
func (r *resolver) commands(span text.Span, m mention, surelyShell bool) {
	code := asShell(span.In(r.file.Text))
	add := func(shell *model.Shell, offset int) {
		for _, script := range shell.Scripts {
			if surelyShell || script.Interpreter != "" || strings.HasPrefix(script.Path, "./") {
				r.script(script, span.Start+offset, m)
			}
		}
	}
	if shell := shell.ParseScripts(code); shell.Error == nil && !shell.TooLarge {
		add(shell, 0)
		return
	}
	offset := 0
	for line := range strings.Lines(code) {
		if strings.Contains(line, "cd ") || strings.Contains(line, "<<") {
			return // alone, the lines after it would be misread
		} else if mayRunScript(line) {
			add(shell.ParseScripts(line), offset)
		}
		offset += len(line)
	}
}

func (r *resolver) script(s *model.Script, offset int, m mention) {
	movesAway := s.Dir != "" && filepath.Join(r.file.Workspace, filepath.FromSlash(s.Dir)) != r.dir
	if s.Unknown || s.Backslashes || movesAway || s.Root+s.DirRoot != "" || !isLiteral(s.Path) || !concernsSkill(s.Path) {
		return
	}
	if s.Guarded {
		r.excused[filepath.Join(r.dir, filepath.FromSlash(s.Path))] = true
	}
	ref := &model.Reference{Span: s.Span.Shift(offset), Written: s.Path}
	if s.Rewrite != nil {
		ref.Rewrite = func(path string) text.Edit {
			edit := s.Rewrite(path)
			edit.Span = edit.Span.Shift(offset)
			return edit
		}
	}
	r.add(ref, m)
}

var (
	placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[^<>\s(&][^<>\n]{0,80}>`) })
	prompt      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ \t>]*[$%>] `) })
)

// asShell makes the commands of a manual parse, and keeps every offset: prompts and quote marks become
// spaces, and a <placeholder> becomes a wildcard, which no script can be known through.
func asShell(code string) string {
	overwrite := func(c string) func(string) string {
		return func(s string) string { return strings.Repeat(c, len(s)) }
	}
	if strings.Contains(code, "\r") {
		code = strings.NewReplacer("\\\r\n", " \\\n", "\r\n", " \n", "\r", "\n").Replace(code)
	}
	if strings.Contains(code, "$ ") || strings.Contains(code, "% ") || strings.Contains(code, "> ") {
		code = prompt().ReplaceAllStringFunc(code, overwrite(" "))
	}
	if strings.Contains(code, "<") {
		code = placeholder().ReplaceAllStringFunc(code, overwrite("?"))
	}
	return code
}
