package neutral

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/scanner"
)

var opNames = [...]string{
	Unknown: "Unknown", Null: "Null", Bool: "Bool", Number: "Number", String: "String", List: "List", Object: "Object", Pair: "Pair",
	Spread: "Spread", Name: "Name", Get: "Get", Not: "Not", And: "And", Or: "Or", Default: "Default", Equal: "Equal", Less: "Less",
	Contains: "Contains", Match: "Match", IsType: "IsType", Add: "Add", Concat: "Concat", Block: "Block", Scope: "Scope",
	Declare: "Declare", Assign: "Assign", If: "If", Each: "Each", While: "While", Break: "Break", Continue: "Continue",
	Return: "Return", Throw: "Throw", Try: "Try", Yield: "Yield", Collect: "Collect", Func: "Func", Param: "Param", Call: "Call",
	Keyword: "Keyword", Class: "Class", Import: "Import", Stdin: "Stdin", Stdout: "Stdout", Stderr: "Stderr", Open: "Open",
	Read: "Read", Write: "Write", Exit: "Exit", Env: "Env", Args: "Args", Options: "Options", ScriptPath: "ScriptPath",
	IsMain: "IsMain", Cwd: "Cwd", Chdir: "Chdir", Run: "Run", ParseJSON: "ParseJSON", ToJSON: "ToJSON", JoinPath: "JoinPath",
	Dirname: "Dirname", Absolute: "Absolute", Alter: "Alter", Split: "Split", Join: "Join", Keys: "Keys", Values: "Values",
	Append: "Append", Merge: "Merge", Length: "Length", Slice: "Slice", Basename: "Basename", Command: "Command",
	Capture: "Capture", Feed: "Feed", Redirect: "Redirect", Subshell: "Subshell", Start: "Start", Inline: "Inline",
	Include: "Include", Eval: "Eval",
}

func (o Op) String() string { return opNames[o] }

// Define fills Library, Methods and Properties from a list of definitions, and returns l:
//
//	sys.stdin = Stdin
//	json.load(fp) = ParseJSON(Read(fp))
//	.strip .rstrip() = Alter:"trim"(self)
//
// Names that share a definition are separated by spaces. Parameters make it a function, as for [Fn], and a leading dot
// makes it a method or a property. An indented line continues a definition, and "#" starts a line of comment.
//
// A node is written as its Op, then any Text after a colon, then any Kids in brackets. Strings, numbers, true, false,
// variables, f(x), x.key, *x and fn(params) result are short for their nodes.
// The definitions are part of the program, so a mistake in them panics.
func (l *Language) Define(definitions string) *Language {
	l.Library, l.Methods, l.Properties = map[string]*Node{}, map[string]*Node{}, map[string]*Node{}
	unfolded := strings.NewReplacer("\r", "", "\n ", " ").Replace(definitions)
	for line := range strings.SplitSeq(unfolded, "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		head, body, _ := strings.Cut(line, " = ")
		names, params, isFunction := strings.Cut(strings.TrimSuffix(head, ")"), "(")
		value, members := readNode(body), l.Properties
		if isFunction {
			value, members = Fn(strings.ReplaceAll(params, ",", " "), value), l.Methods
		}
		for name := range strings.FieldsSeq(names) {
			if member, ok := strings.CutPrefix(name, "."); ok {
				members[member] = value
			} else {
				l.Library[name] = value
			}
		}
	}
	return l
}

// notation reads one written node.
type notation struct {
	scanner.Scanner
	token rune
}

func readNode(written string) *Node {
	var r notation
	r.Init(strings.NewReader(written))
	r.Filename = written
	r.take()
	n := r.node()
	r.expect(scanner.EOF)
	return n
}

func (r *notation) take() string {
	taken := r.TokenText()
	r.token = r.Scan()
	return taken
}

func (r *notation) accept(token rune) bool {
	if r.token != token {
		return false
	}
	r.take()
	return true
}

func (r *notation) expect(token rune) string {
	if r.token != token {
		panic(fmt.Sprintf("%s: expected %s", r.Position, scanner.TokenString(token)))
	}
	return r.take()
}

func (r *notation) quoted() string {
	s, _ := strconv.Unquote(r.expect(scanner.String)) // the scanner has checked it
	return s
}

// kids reads up to the closing bracket.
func (r *notation) kids() []*Node {
	var kids []*Node
	for !r.accept(')') {
		kids = append(kids, r.node())
		r.accept(',')
	}
	return kids
}

func (r *notation) node() *Node {
	for n := r.operand(); ; {
		switch {
		case r.accept('.'):
			n = New(Get, n, Str(r.expect(scanner.Ident)))
		case r.accept('('):
			n = New(Call, slices.Insert(r.kids(), 0, n)...)
		default:
			return n
		}
	}
}

func (r *notation) operand() *Node {
	switch {
	case r.token == scanner.String:
		return Str(r.quoted())
	case r.token == scanner.Int:
		return With(Number, r.take())
	case r.accept('-'):
		return With(Number, "-"+r.expect(scanner.Int))
	case r.accept('*'):
		return New(Spread, r.node())
	}
	word := r.expect(scanner.Ident)
	switch word {
	case "true", "false":
		return With(Bool, word)
	case "self":
		return Var(Self)
	case "fn":
		var params string
		for r.expect('('); !r.accept(')'); r.accept(',') {
			if r.accept('*') {
				params += "*"
			}
			params += r.expect(scanner.Ident) + " "
		}
		return Fn(params, r.node())
	}
	op := slices.Index(opNames[:], word)
	if op < 0 {
		return Var(word)
	}
	n := New(Op(op))
	if r.accept(':') {
		n.Text = r.quoted()
	}
	if r.accept('(') {
		n.Kids = r.kids()
	}
	return n
}
