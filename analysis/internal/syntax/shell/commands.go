package shell

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
)

// command is what is left of a command's words, once any launcher before them is dropped.
type command struct {
	words []string
	first int // the index of words[0] among all the words
}

// meaningOf says what a command does, in the neutral form.
func meaningOf(words []string) *node { return command{words: words}.meaning() }

func (c command) from(i int) command {
	i = min(i, len(c.words))
	return command{c.words[i:], c.first + i}
}

// text returns word i, or "".
func (c command) text(i int) string {
	if i >= len(c.words) {
		return ""
	}
	return c.words[i]
}

// word returns the value of word i, which knows where it was written.
func (c command) word(i int) *node {
	return op(neutral.Get, neutral.Var(neutral.Words), integer(c.first+i))
}

// cut returns part of word i.
func (c command) cut(i, start, end int) *node {
	return op(neutral.Slice, c.word(i), integer(start), integer(end))
}

// list returns the values of all the words.
func (c command) list() *node { return op(neutral.Slice, neutral.Var(neutral.Words), integer(c.first)) }

// operands returns the indexes of the words after the first that are neither options nor the values of those in valued.
func (c command) operands(valued string) (indexes []int) {
	for i := 1; i < len(c.words); i++ {
		if text.Among(c.words[i], valued) {
			i++
		} else if !strings.HasPrefix(c.words[i], "-") {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// hasFlag reports whether a one-letter option is given, alone or among others.
func (c command) hasFlag(letter string) bool {
	return slices.ContainsFunc(c.words[1:], func(w string) bool {
		return len(w) > 1 && w[0] == '-' && w[1] != '-' && !strings.Contains(w, " ") && strings.Contains(w, letter)
	})
}

func printed(parts ...*node) *node {
	return op(neutral.Write, op(neutral.Stdout), op(neutral.Concat, parts...))
}

func printedLine(n *node) *node { return printed(n, neutral.Str("\n")) }

func (c command) meaning() *node {
	if len(c.words) == 0 {
		return truth(true)
	}
	name := programName(&word{text: c.words[0]})
	for _, meaningAs := range []func(string) *node{c.control, c.builtin, c.filter, c.launcher, c.interpreter} {
		if n := meaningAs(name); n != nil {
			return n
		}
	}
	return c.other(name)
}

// control returns nil for a command that does not change where the script goes next, nor its variables.
func (c command) control(name string) *node {
	switch name {
	case "true", ":", "false":
		return truth(name != "false")
	case "exit", "return":
		status := neutral.New(neutral.Unknown)
		if len(c.words) > 1 {
			status = c.word(1)
		}
		return op(map[string]neutral.Op{"exit": neutral.Exit, "return": neutral.Return}[name], status)
	case "break":
		return op(neutral.Break)
	case "continue":
		return op(neutral.Continue)
	case "exec":
		return op(neutral.Block, op(neutral.Assign, neutral.Var(neutral.OnExit), op(neutral.Null)), op(neutral.Exit, c.from(1).meaning()))
	case "trap":
		return c.trap()
	case "shift":
		count, _ := strconv.Atoi(cmp.Or(c.text(1), "1")) // one that is not known is mostly of the options that getopts has taken
		return op(neutral.Assign, neutral.Var(neutral.Positional), op(neutral.Slice, neutral.Var(neutral.Positional), integer(count)))
	case "getopts":
		return c.getopts()
	case "set":
		return c.set()
	case "source", ".":
		return op(neutral.Include, c.word(1))
	case "eval":
		return neutral.With(neutral.Eval, neutral.Shell, op(neutral.Join, c.from(1).list(), neutral.Str(" ")))
	case "read", "mapfile", "readarray", "unset":
		return c.setVariables(name)
	}
	return nil
}

func (c command) set() *node {
	switch {
	case c.text(1) == "--":
		return op(neutral.Assign, neutral.Var(neutral.Positional), op(neutral.Unknown))
	case c.hasFlag("e") || slices.Contains(c.words, "errexit"): // any command may now end the script
		return neutral.Maybe(op(neutral.Throw))
	}
	return truth(true)
}

// trap keeps the code that is to run on EXIT. It is followed only where the script ends well, so $? is 0.
func (c command) trap() *node {
	if !slices.ContainsFunc(c.words[1:], func(signal string) bool { return text.Among(signal, "EXIT exit 0") }) {
		return truth(true)
	}
	handler := op(neutral.Null)
	if len(c.words) > 2 && c.words[1] != "" && c.words[1][0] != '-' {
		handler = neutral.Fn("", op(neutral.Block, op(neutral.Assign, neutral.Var(lastStatus), integer(0)), neutral.With(neutral.Eval, neutral.Shell, c.word(1))))
	}
	return op(neutral.Assign, neutral.Var(neutral.OnExit), handler)
}

// getopts takes the next option off the arguments, with its value if it has one.
func (c command) getopts() *node {
	arguments, letter := neutral.Var(neutral.Positional), neutral.Var(c.text(2))
	take := op(neutral.Block,
		op(neutral.Assign, letter, op(neutral.Slice, neutral.Shift(arguments), integer(1), integer(2))),
		op(neutral.If, op(neutral.Contains, c.word(1), op(neutral.Concat, letter, neutral.Str(":"))), op(neutral.Assign, neutral.Var("OPTARG"), neutral.Shift(arguments))),
		truth(true))
	return op(neutral.If, neutral.With(neutral.Match, neutral.Prefix, op(neutral.Get, arguments, integer(0)), neutral.Str("-")), take, truth(false))
}

func (c command) setVariables(name string) *node {
	names, value := c.operands("-d -t -n -N -p -u"), op(neutral.Unknown)
	all := op(neutral.Block)
	switch {
	case name == "unset":
		value = neutral.Str("")
	case slices.Contains(c.words, "-u"):
	case name == "read" && len(names) == 1 && slices.Contains(c.words, "-d"):
		value = op(neutral.Read, op(neutral.Stdin))
	case name == "read" && len(names) == 1 && !c.hasFlag("a"):
		value = op(neutral.Get, op(neutral.Split, op(neutral.Read, op(neutral.Stdin)), neutral.Str("\n")), integer(0))
	default:
		all.Kids = append(all.Kids, op(neutral.Unknown, op(neutral.Stdin)))
	}
	if name == "read" { // it may leave the rest of the input for another reader
		value = op(neutral.If, op(neutral.Unknown), value, neutral.Str(""))
	}
	for _, i := range names {
		all.Kids = append(all.Kids, op(neutral.Assign, neutral.Var(c.words[i]), value))
	}
	all.Kids = append(all.Kids, op(neutral.Unknown))
	return all
}

// usualPrograms are taken to be installed, so what a script does without them is not followed.
const usualPrograms = "jq python3 node git bash sh cat grep sed"

func (c command) builtin(name string) *node {
	last := c.word(len(c.words) - 1)
	switch name {
	case "echo":
		return c.echo()
	case "printf":
		return c.printf()
	case "cd", "pushd", "popd":
		if len(c.words) == 1 || c.text(1) == "-" {
			last = op(neutral.Unknown)
		}
		return op(neutral.Chdir, last)
	case "pwd":
		return printedLine(op(neutral.Cwd))
	case "mktemp":
		return op(neutral.Block, printedLine(neutral.Str("/tmp/"+neutral.Hole)), op(neutral.Unknown))
	case "dirname":
		return printedLine(op(neutral.Dirname, last))
	case "basename":
		if len(c.operands("")) == 1 {
			return printedLine(op(neutral.Basename, last))
		}
	case "realpath", "readlink":
		return printedLine(op(neutral.Absolute, last))
	case "command", "which", "type", "hash":
		if name != "command" || c.hasFlag("v") {
			return c.lookUp(last)
		}
	case "mkdir", "touch", "rm":
		return c.opens(neutral.Writing, c.operands("-m"))
	case "shopt", "umask", "sleep", "wait", "disown", "export", "local", "chmod", "kill":
		return truth(true)
	}
	return nil
}

func (c command) lookUp(program *node) *node {
	if text.Among(c.words[len(c.words)-1], usualPrograms) {
		return op(neutral.Block, printedLine(op(neutral.Concat, neutral.Str(neutral.Hole+"/"), program)), truth(true))
	}
	return op(neutral.Block, printedLine(op(neutral.Unknown)), op(neutral.Unknown))
}

func (c command) opens(how string, indexes []int) *node {
	all := op(neutral.Block)
	for _, i := range indexes {
		all.Kids = append(all.Kids, neutral.With(neutral.Open, how, c.word(i)))
	}
	all.Kids = append(all.Kids, op(neutral.Unknown))
	return all
}

func (c command) echo() *node {
	var parts []*node
	end, escapes, i := "\n", false, 1
	for ; text.Among(c.text(i), "-n -e -ne -en -E"); i++ {
		if escapes = escapes || strings.Contains(c.words[i], "e"); strings.Contains(c.words[i], "n") {
			end = ""
		}
	}
	for first := i; i < len(c.words); i++ {
		if i > first {
			parts = append(parts, neutral.Str(" "))
		}
		if escapes {
			parts = append(parts, c.format(i, nil)...)
		} else {
			parts = append(parts, c.word(i))
		}
	}
	return printed(append(parts, neutral.Str(end))...)
}

func (c command) printf() *node {
	switch c.text(1) {
	case "--":
		return c.from(1).printf()
	case "-v":
		return op(neutral.Assign, neutral.Var(c.text(2)), op(neutral.Capture, c.from(2).printf()))
	}
	next := 2
	take := func() *node {
		if next++; next > len(c.words) {
			return neutral.Str("")
		}
		return c.word(next - 1)
	}
	parts := c.format(1, take)
	for next > 2 && next < len(c.words) { // the format is used again while arguments are left
		parts = append(parts, c.format(1, take)...)
	}
	return printed(parts...)
}

var directive = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\.|%[-+ #0-9.]*[a-zA-Z%]`) })

// format returns the parts of word i, with its escapes decoded and, if take is set, an argument for each %s.
func (c command) format(i int, take func() *node) (parts []*node) {
	s, done := c.text(i), 0
	for _, at := range directive().FindAllStringIndex(s, mostDirectives) {
		var part *node
		switch found := s[at[0]:at[1]]; {
		case found[0] == '\\':
			part = neutral.Str(cmp.Or(map[string]string{`\n`: "\n", `\t`: "\t", `\r`: "\r", `\\`: `\`}[found], neutral.Hole))
		case take == nil:
			continue
		case found == "%%":
			part = neutral.Str("%")
		case found == "%s":
			part = take()
		default:
			part = op(neutral.Alter, take())
		}
		parts, done = append(parts, c.cut(i, done, at[0]), part), at[1]
	}
	if done == 0 {
		return []*node{c.word(i)}
	}
	return append(parts, c.cut(i, done, len(s)))
}

const mostDirectives = 64

// quietPrograms neither read standard input nor print anything of note.
const quietPrograms = "rmdir cp mv ln notify-send osascript afplay paplay say logger"

// other is a program of which nothing is known, or a script that is run by its path.
func (c command) other(name string) *node {
	switch first := c.words[0]; {
	case name == "cmd" && strings.EqualFold(c.text(1), "/c"):
		return c.from(2).meaning()
	case text.Among(path.Ext(name), ".cmd .bat") && hasScriptExtension(c.text(1)): // a wrapper for Windows
		return op(neutral.Start, c.word(1), c.from(2).list())
	case hasScriptExtension(first) || strings.Contains(first, "/") && !strings.Contains(first, "bin/"):
		return op(neutral.Start, c.word(0), c.from(1).list())
	case text.Among(name, quietPrograms):
		return op(neutral.Feed, neutral.Str(""), op(neutral.Run, c.list()))
	case text.Among(name, "git date ls find stat uname whoami id test"):
		return op(neutral.Feed, neutral.Str(""), neutral.With(neutral.Run, neutral.Inherit, c.list()))
	}
	return neutral.With(neutral.Run, neutral.Inherit, c.list())
}
