// Package neutral is the small form into which every script language is lowered, that is, translated.
//
// A language translates its syntax into a tree of [Node], and describes its standard library with
// more such trees (see [Language]). It follows no value and resolves no name: parse/script does that,
// once, for all languages. Whatever a language cannot express becomes [Unknown], and nothing is ever
// reported about a value that is unknown.
package neutral

import "github.com/aglint/aglint/internal/base/text"

// Node is one expression or statement. Every node has a value; a statement's is of no interest.
type Node struct {
	Op   Op
	Text string
	// Kids are the operands, in the order that Op documents. One marked "?" may be nil or left off.
	Kids []*Node
	// Span is the node's place in the source that was lowered. A [String] covers its quotes, if it has any.
	// The nodes of a library have no place: what they do is put down to the script's call.
	Span text.Span
}

// Op says what a node does. Each comment starts with the node's Kids.
type Op uint8

// Values.
const (
	Unknown Op = iota // (any...) evaluates the kids and gives a value that is not known; functions among them may be called
	Null              // () None, null, undefined, $null
	Bool              // () Text is "true" or "false"
	Number            // () Text is its decimal form
	String            // () Text is the decoded text; also the source of a regular expression
	List              // (item or Spread...) a list, tuple or set
	Object            // (Pair or Spread...) a dict, object or hashtable
	Pair              // (key, value) the key is usually a String
	Spread            // (value) *x, **x or ...x in a List, Object or Call; as a parameter, (Param) takes the remaining arguments
	Name              // () the variable Text; one that is not declared is looked up in Language.Library
	Get               // (value, key) x.k, x["k"] or x[0]; a key that is not there gives Null
)

// Operators.
const (
	Not      Op = iota + Get + 1 // (value)
	And                          // (left, right) short-circuits and gives one of its operands
	Or                           // (left, right) likewise
	Default                      // (value, fallback) the fallback if the value is Null or missing: ??, dict.get
	Equal                        // (left, right) Text may be IgnoreCase
	Less                         // (left, right) write > and >= with Not and swapped operands
	Contains                     // (container, item) an item of a list, a key of an object or a part of a string; Text may be IgnoreCase
	Match                        // (subject, pattern or List of them) Text is Regexp, Glob, Prefix or Suffix
	IsType                       // (value) Text is "string", "number", "bool", "list" or "object"
	Add                          // (left, right) the + of numbers, strings and lists
	Concat                       // (part...) the parts as one string: a template or f-string
)

// Statements.
const (
	Block    Op = iota + Concat + 1 // (statement...) gives the value of the last; its Func and Class kids with a Text are declared first
	Scope                           // (statement...) a Block whose declarations end with it
	Declare                         // (target, value) sets a variable of the innermost Scope, function or module
	Assign                          // (target, value) sets the nearest variable of that name, or else the module's; gives the value
	If                              // (condition, then, else?) also the conditional expression; write a switch as a chain of these
	Each                            // (target, collection, body) declares the target for each item of a list, key of an object or line of a stream
	While                           // (condition, body)
	Break                           // ()
	Continue                        // ()
	Return                          // (value?)
	Throw                           // (value?)
	Try                             // (body, handler?, finally?) several handlers become a chain of If on Unknown
	Yield                           // (value) hands the value to the innermost running Collect; outside any, prints it as a line
	Collect                         // (body) the list of what the body yields, called functions included; with Text Unwrap, a lone value stands for itself
)

// A target of Declare, Assign or Each is a Name, a Get, or a pattern that takes a value apart: a List of
// targets, or an Object of Pair(key, target). Within a pattern, Default(target, fallback) gives a fallback.

// Functions and modules.
const (
	Func    Op = iota + Collect + 1 // (Param, Spread or Keyword..., body) Text is its name, if any; its value is what it Returns
	Param                           // (fallback?) Text is its name; one that follows a Spread can only be given by Keyword
	Call                            // (function, argument or Keyword or Spread...) a function that is a Get is a method: see Self
	Keyword                         // (value) an argument for the parameter named Text; as a parameter, () takes the remaining ones as an object
	Class                           // (Spread of a base, Func or Declare...) Text is its name; a Call of it makes an object and calls its Constructor
	Import                          // () the module Text, as an object of its top-level variables: see Language.Locate
)

// What a program can do. These mostly appear in a language's library.
const (
	Stdin      Op = iota + Import + 1 // () the stream
	Stdout                            // () the stream
	Stderr                            // () the stream
	Open                              // (path) a file, as a stream; Text is Reading, Writing or Testing, which gives whether it exists
	Read                              // (stream) its whole text
	Write                             // (stream, text) adds no newline
	Exit                              // (status?) ends the program; with Text AtEnd, only sets the status that it will end with
	Env                               // () the environment, as an object
	Args                              // () the list of the arguments that follow the script's name
	Options                           // (object?) the arguments as an object: --dry-run x gives dry_run; what neither they nor the object give is unknown
	ScriptPath                        // () the absolute path of the file that holds the running code
	IsMain                            // () whether that file is the one that was started, not an imported one
	Cwd                               // () the working directory
	Chdir                             // (path)
	Run                               // (command, folder?) starts a program, named by a List of words or a string; with Text Inherit it shares standard output
	ParseJSON                         // (text)
	ToJSON                            // (value)
	JoinPath                          // (part or Spread...)
	Dirname                           // (path)
	Absolute                          // (path) resolved against the working directory
	Alter                             // (text, other...) text made from it; Text is Lower, Upper, Trim, or "" for any other change
	Split                             // (text, separator?) a list of its parts; with the separator "\n", of its lines
	Join                              // (list, separator)
	Keys                              // (object) a list
	Values                            // (object) a list
	Append                            // (list, item or Spread...) changes the list
	Merge                             // (object, other...) copies the others' members into the object, and gives it
	Length                            // (list or text)
	Slice                             // (list or text, start?, end?)
	Basename                          // (path)
)

// What a shell does. The value of a command is whether it succeeded.
const (
	Command  Op = iota + Basename + 1 // (word or Spread...) calls the function of that name, or does what Language.Command says
	Capture                           // (body) the text that the body prints
	Feed                              // (text, body) runs the body with this standard input
	Redirect                          // (stream, body?) sends the body's standard output there; with no body, that of the rest of the program
	Subshell                          // (body) its variables, its working directory and its Exit do not reach beyond it
	Start                             // (path, arguments) runs a script as a new program; Text is its language, or "" to tell from the file
	Inline                            // (code, arguments, piped?) likewise for code; piped is a Bool: the code took the place of standard input
	Include                           // (path) runs a file of the same language among the present variables
	Eval                              // (code) runs code of the language Text among the present variables
)

// The values of Text that the comments above name.
const (
	IgnoreCase = "ignore case"
	Regexp     = "regexp"
	Glob       = "glob"
	Prefix     = "prefix"
	Suffix     = "suffix"
	Unwrap     = "unwrap"
	Reading    = "reading"
	Writing    = "writing"
	Testing    = "testing"
	AtEnd      = "at end"
	Inherit    = "inherit"
	Lower      = "lower"
	Upper      = "upper"
	Trim       = "trim"
)

// The languages, as Start, Inline and Eval name them.
const (
	Shell      = "shell"
	JQ         = "jq"
	Python     = "Python"
	JavaScript = "JavaScript" // with TypeScript
	PowerShell = "PowerShell"
	// PackageScript is no language: the path of such a Start is the name of a script in package.json.
	PackageScript = "package.json"
)

// Hole stands in a known text for a part that is not known.
const Hole = "\uFFFC"

// Names with a meaning of their own.
const (
	// Self is the variable that holds the object on which a method was called. A language that
	// passes it as a parameter drops that parameter and starts the body with Declare(Name(it), Name(Self)).
	Self = "<self>"
	// Constructor is the name of the method that sets up a new object of a Class.
	Constructor = "<constructor>"
	// Getter starts the name of a method that is called when the member of the rest of that name is read.
	Getter = "<get>"
	// Exports, if a module declares or assigns it, is what Import gives in place of the top-level variables.
	Exports = "<exports>"
	// Words is the list of a Command's words, in what Language.Command returns.
	Words = "<words>"
	// OnExit is the variable that holds the function which a shell calls as it ends.
	OnExit = "<on exit>"
	// Positional is the list of a shell function's or a shell script's arguments.
	Positional = "@"
)

// Kid returns operand i, or nil if it was left off.
func (n *Node) Kid(i int) *Node {
	if i >= len(n.Kids) {
		return nil
	}
	return n.Kids[i]
}
