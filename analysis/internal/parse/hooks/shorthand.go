package hooks

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// shorthandOf writes out a value that has the wrong type. Full is empty when its meaning is not plain.
func shorthandOf(problem tree.SchemaError) model.Shorthand {
	short := model.Shorthand{SchemaError: problem}
	if problem.Kind != tree.WrongType {
		return short
	}
	switch node, schema := problem.Node, problem.Schema; {
	case schema.Role == tree.MatcherRole:
		short.Help, short.Safe = `write one string, with "|" between the tools`, true
		if tools := node.Strings(); tools != nil && !slices.ContainsFunc(tools, antigravity.MatchesEveryTool) {
			short.Full = tree.QuoteJSON(strings.Join(tools, "|"))
		}
	case schema.Role == tree.CommandRole:
		short.Help, short.Full = "write one line, as you would for a shell", commandLine(node.Strings())
	case strings.TrimSpace(node.Str()) == "":
	case schema.Integer:
		short.Help, short.Safe, short.Full = "write the number of seconds alone", true, wholeSeconds(node.Text)
	case schema.Items != nil:
		short.Help, short.Full = "write ["+entryFor(schema.Items, `"…"`)+"]", "["+entryFor(schema.Items, tree.QuoteJSON(node.Text))+"]"
	case schema == antigravity.HandlerSchema || schema == antigravity.GroupSchema:
		short.Help, short.Full = "write "+entryFor(schema, `"…"`), entryFor(schema, tree.QuoteJSON(node.Text))
	}
	return short
}

// entryFor writes the handler or the group that runs a command, which is given in JSON.
func entryFor(schema *tree.Schema, command string) string {
	handler := `{"command": ` + command + "}"
	if schema == antigravity.GroupSchema {
		return `{"matcher": "*", "hooks": [` + handler + "]}"
	}
	return handler
}

// commandLine joins a program and its arguments into a JSON string. It returns "" for what may be several commands.
func commandLine(args []string) string {
	if len(args) == 0 || args[0] == "" || len(args) > 1 && (strings.Contains(args[0], " ") || strings.Contains(args[0], "/")) {
		return ""
	}
	for i := 1; i < len(args); i++ {
		quoted, err := syntax.Quote(args[i], syntax.LangPOSIX)
		if err != nil {
			return ""
		}
		args[i] = quoted
	}
	return tree.QuoteJSON(strings.Join(args, " "))
}

// wholeSeconds reads a time with a unit, such as "30s", and rounds it up. It returns "" for any other text.
func wholeSeconds(written string) string {
	const longest = 24 * time.Hour
	d, err := time.ParseDuration(strings.ReplaceAll(written, " ", ""))
	if err != nil || d <= 0 || d > longest {
		return ""
	}
	return strconv.Itoa(int((d + time.Second - 1) / time.Second))
}
