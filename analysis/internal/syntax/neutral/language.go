package neutral

import (
	"errors"

	"github.com/aglint/aglint/internal/base/text"
)

// Language is all that parse/script knows of a script language.
type Language struct {
	// Lower translates a whole script into a Block. name is the file's base name, or "" for code
	// given on a command line. It fails on what it cannot read, at best with a SyntaxError, and with ErrNoInterpreter.
	// It is called from several goroutines, and must bound the depth of the tree that it returns.
	Lower func(name, source string) (*Node, error)

	// Locate lists the files that Import(module) may mean, the likeliest first. from is the folder of the
	// importing file and main that of the script which was started. If none exists, the module is a library.
	Locate func(module, from, main string) []string

	// Library gives the meaning of global names and of library modules' members, by dotted name:
	// "print", "sys.stdin", "fs.readFileSync". An entry is evaluated wherever the script reaches that
	// name, through whatever imports and aliases. A name with no entry is unknown, but its members
	// are still looked up, so "os" and "os.path" need none.
	Library map[string]*Node

	// Methods gives the meaning of value.name(...) where the value has no such function of its own.
	// Each is a Func that finds the value in Self. A method with no entry gives an unknown value.
	Methods map[string]*Node

	// Properties does the same for value.name without a call, on a value that is neither an object
	// nor a list: Python's path.parent. Each is an expression that finds the value in Self.
	Properties map[string]*Node

	// Command, which only a shell has, gives the meaning of a command from its words, each with a Hole for what is not known.
	// In a shell every value is text, and a variable that was never set is looked up in the environment.
	Command func(words []string) *Node

	// IgnoresCase says that Get finds a key in any case. Lower itself folds the names of variables.
	IgnoresCase bool
	// EmptyIsTrue says that an empty list or object counts as true in a condition.
	EmptyIsTrue bool
}

// ErrNoInterpreter says that a language's scripts cannot be read, since its parser is not installed.
var ErrNoInterpreter = errors.New("no interpreter was found")

// SyntaxError is a mistake at which the language's own interpreter would stop too.
type SyntaxError struct {
	Message string
	Span    text.Span
}

func (e *SyntaxError) Error() string { return e.Message }
