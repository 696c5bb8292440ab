package contract

import (
	"regexp"
	"runtime"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

type powerShellPatterns struct{ program, window, script *regexp.Regexp }

var powerShell = sync.OnceValue(func() powerShellPatterns {
	return powerShellPatterns{
		program: regexp.MustCompile(`(?i)^\s*(powershell(?:\.exe)?|pwsh\.exe)\s`),
		window:  regexp.MustCompile(`(?i)\s-w(?:indowstyle)?\s+(?:hidden|minimized|normal)\b`), // pwsh refuses it off Windows
		script:  regexp.MustCompile(`(?i)"[^"]*\.ps1"|\S*\.ps1\b`),
	}
})

// withPwsh returns the command to run. One that starts Windows PowerShell, where only pwsh is installed, gets pwsh
// in its place, and replaced is then the name that it had. One with a fallback of its own is left to take that.
func (h Handler) withPwsh() (command, replaced string) {
	command = h.Command.Text
	if runtime.GOOS == antigravity.Windows || strings.Contains(command, "||") {
		return command, ""
	}
	patterns := powerShell()
	m := patterns.program.FindStringSubmatch(command)
	if m == nil || sandbox.Installed(m[1]) || !sandbox.Installed("pwsh") {
		return command, ""
	}
	rest := patterns.window.ReplaceAllString(" "+command[len(m[0]):], "")
	return "pwsh" + patterns.script.ReplaceAllStringFunc(rest, func(path string) string { return strings.ReplaceAll(path, `\`, "/") }), m[1]
}

// windowsFolders are the variables through which a script for Windows finds the user's folders.
func (v View) windowsFolders() []string {
	return []string{"USERPROFILE=" + v.Home, "APPDATA=" + v.Home, "LOCALAPPDATA=" + v.Home, "TEMP=" + v.Tmp, "TMP=" + v.Tmp}
}
