package shell

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/jq"
	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
)

// input returns the text that a filter reads: that of the first file among these words, or else standard input.
func (c command) input(files []int) *node {
	if len(files) == 0 {
		return op(neutral.Read, op(neutral.Stdin))
	}
	all := op(neutral.Block)
	for _, i := range slices.Backward(files) {
		all.Kids = append(all.Kids, op(neutral.Read, neutral.With(neutral.Open, neutral.Reading, c.word(i))))
	}
	return all
}

// filter returns nil for a program that is not one of the usual filters of text.
func (c command) filter(name string) *node {
	switch name {
	case "jq":
		return c.jq()
	case "grep", "egrep", "fgrep":
		return c.grep(name)
	case "cat", "head", "tail", "tac":
		return printed(c.input(c.operands("-n -c")))
	case "tee":
		return op(neutral.Block, c.opens(neutral.Writing, c.operands("")), printed(c.input(nil)))
	case "tr":
		if from := c.text(1); from == "[:upper:]" || from == "A-Z" {
			return printed(neutral.With(neutral.Alter, neutral.Lower, c.input(nil)))
		}
		return printed(op(neutral.Alter, c.input(nil), op(neutral.Spread, c.from(1).list())))
	case "sed", "awk":
		operands := c.operands("-F -v")
		if len(operands) == 0 || strings.HasPrefix(c.words[operands[0]], "BEGIN") || c.hasFlag("i") || len(operands) > 1 && c.hasFlag("e") {
			return nil
		}
		// What such a program keeps of the payload is not known, unless it names a key.
		return printed(op(neutral.Alter, c.input(operands[1:]), c.word(operands[0]), op(neutral.Unknown)))
	case "cut", "wc", "sort", "uniq", "base64":
		return printed(op(neutral.Alter, c.input(c.operands(map[string]string{"cut": "-d -f -c", "sort": "-k -t"}[name]))))
	}
	return nil
}

// pair returns a variable and the statement that sets it, within a Scope.
func pair(name string, value *node) (variable, declaration *node) {
	return neutral.Var(name), op(neutral.Declare, neutral.Var(name), value)
}

func (c command) grep(name string) *node {
	patterns, files, lists := c.grepOperands()
	if len(files) == 0 && (c.hasFlag("r") || c.hasFlag("R")) {
		return op(neutral.Feed, neutral.Str(""), c.other(name))
	}
	input, declaration := pair("<input>", c.input(files))
	all := op(neutral.Scope, declaration, c.opens(neutral.Reading, lists))
	if len(patterns) == 0 || c.hasFlag("v") || c.hasFlag("c") {
		all.Kids = append(all.Kids, op(neutral.Block, c.found(op(neutral.Alter, input)), op(neutral.Unknown)))
		return all
	} else if c.hasFlag("o") {
		all.Kids = append(all.Kids, c.found(op(neutral.Alter, input, c.word(patterns[0]), op(neutral.Unknown))), op(neutral.Unknown))
		return all
	}
	test := truth(false)
	for _, i := range patterns {
		one := neutral.With(neutral.Match, neutral.Regexp, input, c.word(i))
		if name == "fgrep" || c.hasFlag("F") {
			one = op(neutral.Contains, input, c.word(i))
		}
		if c.hasFlag("i") {
			one.Kids[0] = neutral.With(neutral.Alter, neutral.Lower, input)
		}
		test = op(neutral.Or, test, one)
	}
	all.Kids = append(all.Kids, op(neutral.If, test, op(neutral.Block, c.found(op(neutral.Alter, input, c.word(patterns[0]))), truth(true)), truth(false)))
	return all
}

// found prints what grep has found, unless it is told to be quiet.
func (c command) found(lines *node) *node {
	if c.hasFlag("q") || slices.Contains(c.words, "--quiet") {
		return op(neutral.Null)
	}
	return printedLine(lines)
}

// grepOperands returns the indexes of the patterns, of the files to search, and of the files that list patterns.
func (c command) grepOperands() (patterns, files, lists []int) {
	hasOptions := true
	for i := 1; i < len(c.words); i++ {
		switch w := c.words[i]; {
		case !hasOptions || len(w) < 2 || w[0] != '-':
			files = append(files, i)
		case w == "--":
			hasOptions = false
		case w[1] == '-' || i+1 == len(c.words):
		case strings.HasSuffix(w, "e"):
			i, patterns = i+1, append(patterns, i+1)
		case strings.HasSuffix(w, "f"):
			i, lists = i+1, append(lists, i+1)
		case text.Among(w, "-m -A -B -C"):
			i++
		}
	}
	if len(patterns)+len(lists) == 0 && len(files) > 0 {
		return files[:1], files[1:], nil
	}
	return patterns, files, lists
}

func (c command) jq() *node {
	all, operands := c.jqArguments()
	if c.hasFlag("f") || slices.Contains(c.words, "--args") || slices.Contains(c.words, "--version") {
		return nil
	}
	filter := neutral.Str(".")
	if len(operands) > 0 {
		filter, operands = c.word(operands[0]), operands[1:]
	}
	input := op(neutral.ParseJSON, c.input(operands))
	switch {
	case c.hasFlag("R"):
		input = c.input(operands)
	case c.hasFlag("s"):
		input = op(neutral.List, input)
	}
	if c.hasFlag("n") || slices.Contains(c.words, "--null-input") {
		if len(operands) <= 1 { // of several files, it is not known which is next
			all.Kids = append(all.Kids, op(neutral.Declare, neutral.Var(jq.Next), neutral.Fn("", input)))
		}
		input = op(neutral.Null)
	}
	_, setInput := pair(jq.Input, input)
	result, setResult := pair("<result>", neutral.With(neutral.Eval, neutral.JQ, filter))
	is := func(kind string) *node { return neutral.With(neutral.IsType, kind, result) }
	isEncoded := op(neutral.Not, is("null"))
	if c.hasFlag("r") || c.hasFlag("j") || slices.Contains(c.words, "--raw-output") {
		isEncoded = op(neutral.Or, is("object"), is("list"))
	}
	status := truth(true)
	if c.hasFlag("e") {
		status = op(neutral.If, is("null"), truth(false), op(neutral.If, is("bool"), result, truth(true)))
	}
	all.Kids = append(all.Kids, setInput, setResult, printedLine(op(neutral.If, isEncoded, op(neutral.ToJSON, result), result)), status)
	return all
}

// jqArguments returns a Scope that declares the variables which the options give, and the indexes of the operands.
func (c command) jqArguments() (variables *node, operands []int) {
	variables = op(neutral.Scope)
	for i := 1; i < len(c.words); i++ {
		value := op(neutral.Unknown)
		switch w := c.words[i]; {
		case w == "--arg":
			value = op(neutral.Concat, c.word(i+2), neutral.Str(""))
		case w == "--argjson":
			value = op(neutral.ParseJSON, c.word(i+2))
		case w == "--indent":
			i++
			continue
		case !text.Among(w, "--slurpfile --rawfile"):
			if !strings.HasPrefix(w, "-") {
				operands = append(operands, i)
			}
			continue
		}
		variables.Kids = append(variables.Kids, op(neutral.Declare, neutral.Var("$"+c.text(i+1)), value))
		i += 2
	}
	return variables, operands
}
