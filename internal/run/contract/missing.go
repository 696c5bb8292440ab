package contract

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// isUsersVariable reports whether a variable could be in the user's environment. Those that other products
// give their hooks are unset under Antigravity too, and so are a plugin's wherever the sandbox left them out.
func isUsersVariable(name string) bool {
	for _, foreign := range strings.Fields(`CLAUDE_PROJECT CLAUDE_PLUGIN CLAUDE_ENV CLAUDE_FILE CLAUDE_TOOL CLAUDE_SESSION GEMINI_PROJECT GEMINI_CWD
		GEMINI_SESSION CURSOR_PROJECT CODEX_PROJECT PLUGIN_ROOT PLUGIN_DATA ANTIGRAVITY_PROJECT ANTIGRAVITY_WORKSPACE TOOL_INPUT TOOL_NAME BASH_ ERR_`) {
		if strings.HasPrefix(name, foreign) {
			return false
		}
	}
	return true
}

func (v View) missingProgram(program, dir string) *model.Blocker {
	switch {
	case strings.HasSuffix(program, "\r") || strings.HasSuffix(program, `\r`) || strings.HasSuffix(program, "^M"):
		return nil // the script has Windows line endings
	case slices.Contains(model.BashWords, program) || model.SuggestProgram(program) != "" || strings.ContainsAny(program, `{}"=`):
		return nil
	case !strings.ContainsAny(program, `/\`):
		if _, err := os.Stat(filepath.Join(dir, program)); err == nil {
			return nil // a script that needs ./ before its name
		}
		return notInstalled(text.Quote(program))
	}
	if interpreter := v.interpreterOf(program, dir); model.SuggestProgram(filepath.Base(interpreter)) != "" {
		return nil
	} else if interpreter != "" {
		return v.missingProgram(interpreter, dir)
	}
	return v.missingFile(program, dir)
}

// interpreterOf returns the program that a script's first line names by its full path, if the script exists:
// sh then says that the script itself was not found.
func (v View) interpreterOf(script, dir string) string {
	if !filepath.IsAbs(script) {
		script = filepath.Join(dir, script)
	}
	if !v.Box.Shows(script) && !disk.Contains(v.Workspace, script) {
		return ""
	}
	content, err := disk.Read(script, model.MaxFileSize)
	line, _, _ := strings.Cut(content, "\n")
	if line, ok := strings.CutPrefix(line, "#!"); ok && err == nil {
		if program, _, _ := strings.Cut(strings.TrimLeft(line, " "), " "); filepath.IsAbs(program) && !disk.Contains(v.Workspace, program) && !disk.Contains(v.Home, program) {
			return program
		}
	}
	return ""
}

// missingFile says why a path is not there, unless that is the hook's own mistake.
func (v View) missingFile(path, dir string) *model.Blocker {
	if drive := complaint().drive.FindString(path); drive != "" && runtime.GOOS != antigravity.Windows {
		return lacking("it needs "+text.Quote(strings.TrimPrefix(drive, "/"))+", which is a path on Windows", "use a path relative to hooks.json")
	}
	relative := !filepath.IsAbs(path)
	if relative {
		if onDisk := filepath.Join(dir, path); exists(onDisk) && !v.Box.Shows(onDisk) {
			return hidden(path)
		}
		path = filepath.Join(v.Path(dir), path)
	}
	path = filepath.Clean(path)
	shown := filepath.ToSlash(v.abbreviate(path))
	switch {
	case disk.Contains(v.Workspace, path):
		for part := range strings.SplitSeq(shown, "/") {
			if text.Among(part, "node_modules .venv venv dist build target .env") {
				return absent("it needs "+text.Quote(strings.TrimPrefix(shown, "${workspace}/"))+", which has not been built or installed here", "build or install it before aglint runs")
			}
		}
		return nil
	case disk.Contains(v.Artifacts, path):
		return nil
	case disk.Contains(v.Home, path):
		return hidden(strings.Replace(shown, "${home}", "~", 1))
	case relative:
		return nil // one ".." too many
	}
	if v.Box.Level() != sandbox.Namespaces && v.Box.Level() != sandbox.None && isSharedTemp(path) {
		return lacking("it uses "+text.Quote(path)+", which this sandbox keeps closed", `use "$TMPDIR" in place of a fixed temporary folder`)
	}
	top, _, _ := strings.Cut(strings.TrimPrefix(shown, "/"), "/")
	if !exists("/"+top) && !isSystemFolder("/"+top) {
		return nil // what is left of "$UNSET/script"
	}
	if exists(path) {
		return hidden(path)
	}
	return absent("it needs "+text.Quote(path)+", which this machine does not have", installAdvice)
}

func isSharedTemp(path string) bool {
	path = strings.TrimPrefix(path, "/private") // where macOS keeps all three
	return disk.Contains("/tmp", path) || disk.Contains("/var/tmp", path) || disk.Contains("/var/folders", path)
}

func isSystemFolder(path string) bool {
	return text.Among(path, "/ /tmp /home /opt /Users /Applications /Library /Volumes /private /nix /snap /mnt")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
