package shell

import (
	"path"
	"regexp"
	"strings"
	"sync"
)

// builtins are run by sh or by cmd.exe itself.
const builtins = `: alias bg break builtin command continue declare disown echo eval exec exit export false fg getopts hash jobs kill let local
	printf pwd read readonly return set shift shopt time times trap true type typeset ulimit umask unalias unset wait
	call copy del dir for if md mkdir move rem ren start`

// ownLookup finds a command that sets PATH, reads other shell code or a profile, or defines a function.
var ownLookup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`PATH=|\(\s*\)|(^|[\n;&|({'"]|then|do)\s*(\.|source|eval|function)\s|sh\s+-(-login|[a-z]*[li])`)
})

// changesPath reports whether a launcher looks for its command in places of its own, as "uv run" does.
func changesPath(launcher string) bool {
	return launcher != "" && !has("env exec command nohup setsid time nice ionice stdbuf timeout gtimeout flock", launcher)
}

// needs records a command's first word, if it names a program that the machine must have.
func (w *walker) needs(first *word, isKnown bool, c context) {
	isPath := strings.ContainsAny(first.text, `/\`) || first.hasBackslashes()
	switch {
	case !first.isLiteral() || first.text == "" || strings.ContainsAny(first.text, " %="):
	case isPath && isKnown && (path.IsAbs(first.text) || hasDrive(first.text)), !isPath && !hasScriptExtension(first.text) && !has(builtins, first.text):
		use := w.script(first, c)
		use.Path, w.shell.Programs = first.text, append(w.shell.Programs, use)
	}
}
