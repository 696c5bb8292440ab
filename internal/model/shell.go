package model

import "github.com/aglint/aglint/internal/base/text"

// Shell is what can be known of a command without running it. Its spans index the command's own text.
type Shell struct {
	Scripts   []*Script
	Programs  []*Script  // those that it starts by name, or as a known interpreter with an absolute path
	Folders   []*Script  // the operand of each cd
	Variables []Variable // those that it expands without setting, testing or defaulting them
	Bashisms  []Message  // syntax that sh may lack, named by Text
	Error     *Message   // it does not parse
	TooLarge  bool       // it was not read
	Prints    *Output    // set when its output always ends in fixed text
	OnFailure *Output    // set when it ends in an || that prints fixed text
}

// Output is what echo and printf add to the standard output of a command.
type Output struct {
	Text string
	Span text.Span // the commands that print it
}

// Call is a program that a command or a script runs, with nothing to fall back on if it is not there.
type Call struct {
	Name   string // without its folder
	Args   []string
	Arg    int       // in an argument list, the one that Span indexes
	Span   text.Span // of the name
	IsBare bool      // Span holds just Name, so it is looked up on PATH
	IsBash bool      // sh or bash runs it

	// A call in a server's or a sidecar's script has the Span of the script's path, in the file that runs the script.
	Script *File
	At     text.Span // in Script
}

// Variable is one expansion.
type Variable struct {
	Name  string
	Span  text.Span // with its quotes, when it is alone in them
	Moved bool      // a cd comes before it
}

// ShellPath is a word that names a file.
type ShellPath struct {
	Arg  int       // in an argument list, the one that Span indexes
	Span text.Span // without its quotes, when one pair holds it all

	// Rewrite returns the edit, of the command's text, that puts another path here. It is nil where that cannot be done.
	Rewrite func(path string) text.Edit
}

// Script is a file that a command runs.
type Script struct {
	ShellPath
	Path        string // slash-separated and unquoted; relative to Root if that is set, else to Dir
	Root        string // the variable that opens the path ("HOME" for ~ too), or RepositoryRoot
	Dir         string // where any cd before it leads, from the starting folder or from DirRoot
	DirRoot     string // as Root
	Unknown     bool   // the path or its folder depends on something that only a run can tell
	Interpreter string // such as "python3"; "" when the file is executed itself
	OnPath      bool   // executed by a name without a slash, which is looked up on PATH and not in Dir
	Backslashes bool   // written with backslashes, which sh does not take for separators

	Guarded     bool        // the command first tests for the file, or may create it
	Tests       []ShellPath // the tests that name exactly this path
	Chmod       bool        // the command first changes its mode
	Fallback    bool        // the command has something else to do when this fails
	Choice      int         // when not 0, the scripts of one number are alternatives to each other
	ExitIgnored bool        // the command goes on, whatever its exit status
}

// RepositoryRoot is the Root of a path that starts with the output of git rev-parse --show-toplevel.
const RepositoryRoot = "$(git rev-parse --show-toplevel)"
