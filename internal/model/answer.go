package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aglint/aglint/internal/spec/reply"
)

// Answer is what one run of a handler gave.
type Answer struct {
	Stdout, Stderr       string
	StdoutCut, StderrCut bool // the stream holds only its start
	Exit                 int
	Signal               string        // such as "SIGSEGV"
	TimedOut             time.Duration // the limit at which it was killed, or 0
	Flooded              bool          // it was killed for printing too much
	Reply                reply.Reply   // that of no output, when it Failed

	// BlockedBy is what the sandbox or this machine put in its way, whether or not that did harm.
	BlockedBy *Blocker
}

// BlockingExit is the status with which a hook for Claude Code or Gemini CLI blocks a call.
const BlockingExit = 2

// Blocker is something that a program lacked here, and may well have under Antigravity.
type Blocker struct {
	Kind  BlockerKind
	Cause string // a clause: `"ruby" is not installed here`
	Help  string

	Absent bool // this machine lacks it, and not only the sandbox
}

// BlockerKind says how much a blocker explains.
type BlockerKind uint8

// The kinds of blocker.
const (
	Lacking BlockerKind = iota + 1 // a program, a module, a file, a secret or time: the hook could not do its work
	Offline                        // the network was refused, or a stub answered for it
)

// Failed reports whether the run ended in a way that makes Antigravity ignore its output.
func (a *Answer) Failed() bool { return a.Exit != 0 || a.TimedOut > 0 || a.Flooded }

// Failure says how a run that Failed ended, to follow a subject: "exits with status 2".
func (a *Answer) Failure() string {
	switch {
	case a.TimedOut > 0:
		return fmt.Sprintf("times out after %g s", a.TimedOut.Seconds())
	case a.Flooded:
		return "prints over 64 MiB and is stopped"
	case a.Signal != "":
		return "is killed by " + a.Signal
	}
	return fmt.Sprintf("exits with status %d", a.Exit)
}

// ExitsToBlock reports whether the hook chose BlockingExit. A shell and Python also give that status for their own errors.
func (a *Answer) ExitsToBlock() bool {
	return a.Exit == BlockingExit && !slices.ContainsFunc([]string{
		"Syntax error", "syntax error", "can't open file", "cannot open", "Bad substitution", "Illegal option", "parameter not set",
		"unexpected EOF", "No such file", "cannot create", "Illegal number", "usage: ", "arithmetic expression", "jq: error", "can't cd",
	}, func(complaint string) bool { return strings.Contains(a.Stderr, complaint) })
}

// BashWords are commands that a plain sh lacks. That is the script's fault, not the machine's.
var BashWords = []string{"[[", "source", "function", "declare", "typeset", "let", "pushd", "popd", "shopt", "mapfile", "readarray"}

// MissingCommand returns a command that the shell did not find through the script's own fault: one of BashWords,
// or a typo. It is "" if there is none. The script goes on after that, and may well exit with 0.
func (a *Answer) MissingCommand() string {
	for line := range strings.Lines(a.Stderr) {
		line = strings.NewReplacer("'", "", "‘", "", "’", "").Replace(strings.TrimSpace(line))
		for _, ending := range []string{": not found", ": command not found", ": No such file or directory"} {
			if before, ok := strings.CutSuffix(line, ending); ok {
				name := before[strings.LastIndexByte(before, ' ')+1:]
				isCommand := strings.HasSuffix(ending, "found") || strings.HasSuffix(before, "env: "+name)
				if isCommand && (slices.Contains(BashWords, name) || SuggestProgram(name) != "") {
					return name
				}
			}
		}
	}
	return ""
}

// Unwrapped joins the lines over which PowerShell wraps an error's message.
func Unwrapped(stderr string) string {
	const margin = "\n     | "
	head, message, ok := strings.Cut(stderr, margin)
	if !ok {
		return stderr
	}
	return head + margin + strings.ReplaceAll(message, margin, " ")
}

// Cause returns the line of standard error that best says why the hook failed, or "".
func (a *Answer) Cause() string {
	last, exception := "", ""
	for line := range strings.Lines(Unwrapped(a.Stderr)) {
		line = strings.TrimSpace(line)
		if message, ok := strings.CutPrefix(line, "| "); ok { // PowerShell's, below the kind of error and the place
			exception = strings.TrimLeft(message, "~ ")
			continue
		}
		name, _, _ := strings.Cut(line, ":")
		name, _, _ = strings.Cut(name, " [") // Node: Error [ERR_CODE]: ...
		if !strings.Contains(name, " ") && (strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception") || name == "panic") {
			exception = line
		} else if line != "" && !strings.HasPrefix(line, "Node.js v") && !strings.HasPrefix(line, "(Use `node") {
			last = line
		}
	}
	return cmp.Or(exception, last)
}

// Broken says, to follow a subject, why Antigravity would not act on the answer. It is "" for a valid one.
func (a *Answer) Broken() string {
	if a.Failed() {
		return a.Failure()
	}
	if fault := a.Reply.Broken(); fault != nil {
		return fault.Fact
	}
	return ""
}

// Blocked reports whether the answer is broken and its blocker is to blame, so that it says nothing of the hook.
func (a *Answer) Blocked() bool {
	if a.Failed() {
		return a.BlockedBy != nil
	}
	for _, fault := range a.Reply.Faults {
		if fault.Refused && !a.Excuses(fault) {
			return false
		}
	}
	return a.Reply.Broken() != nil
}

// Excuses reports whether the blocker can have caused a fault in the reply. A hook that lacks something
// may also print a complaint, or fall back on {}; a stub's silence makes it do neither.
func (a *Answer) Excuses(fault reply.Fault) bool {
	givesUp := fault.Kind == reply.StrayText || fault.Kind == reply.MissingDecision
	return a.BlockedBy != nil && (fault.OfValue() || givesUp && a.BlockedBy.Kind == Lacking)
}
