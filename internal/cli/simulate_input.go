package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// simulatedInput reads the event and the call from the command line.
func (a *app) simulatedInput(f *simulateFlags, args []string) (in contract.Input, err error) {
	if len(args) > 0 && f.event == "" && antigravity.EventNamed(args[0]) != nil {
		f.event, args = args[0], args[1:]
	}
	in = contract.Input{
		Event: antigravity.EventNamed(cmp.Or(f.event, antigravity.PreToolUse.Name)),
		Env:   f.env, Ran: f.ran, Large: f.large, As: contract.Dialect(f.as), MakeFile: true,
	}
	if err := f.validate(in.Event, args); err != nil {
		return in, err
	}
	if in.Event.Grouped {
		if in.Call, err = parseCall(args[0], args[1:]); err != nil {
			return in, err
		} else if !in.As.CanSend(in.Tool) {
			return in, fmt.Errorf("--as %s: that shape has no counterpart of %s", f.as, text.Quote(in.Tool))
		}
	}
	if f.payload != "" {
		value, err := parseJSON("--payload", f.payload)
		if in.Payload, _ = value.(map[string]any); in.Payload == nil {
			return in, cmp.Or(err, errors.New(`--payload must be a JSON object, such as {"executionNum": 1}`))
		}
	}
	if f.stdin != "" {
		in.Stdin, err = a.readPayload(f.stdin)
	}
	return in, err
}

func (f *simulateFlags) validate(event *antigravity.Event, args []string) error {
	const mostRounds = 1000
	switch {
	case event.Grouped && (len(args) == 0 || strings.Contains(args[0], "=")):
		return errors.New("name a tool, as in: aglint simulate run_command CommandLine=ls; or another event with --event")
	case !event.Grouped && (len(args) > 0 || f.as != "" || f.large != ""):
		return fmt.Errorf("%s has no tool call; set its fields with --payload", event.Name)
	case f.rounds < 1 || f.rounds > mostRounds:
		return fmt.Errorf("--rounds must be from 1 to %d", mostRounds)
	case f.stdin != "" && (f.payload != "" || f.as != "" || f.large != "" || len(args) > 1):
		return errors.New("--stdin replaces the payload, so it cannot go with arguments, --payload, --as or --large")
	}
	return nil
}

func (a *app) readPayload(path string) (*string, error) {
	if path != "-" {
		content, err := disk.Read(a.abs(path), model.MaxFileSize)
		if err != nil {
			return nil, fmt.Errorf("--stdin: %s: %s", path, disk.Cause(err))
		}
		return &content, nil
	}
	content, err := io.ReadAll(io.LimitReader(a.stdin, model.MaxFileSize+1))
	if len(content) > model.MaxFileSize {
		err = errors.New("--stdin: the input is larger than 4 MiB")
	}
	return new(string(content)), err
}

func parseCall(name string, words []string) (contract.Call, error) {
	call := contract.Call{Tool: name, Args: map[string]any{}}
	for _, word := range words {
		key, written, ok := strings.Cut(word, "=")
		key, isJSON := strings.CutSuffix(key, ":")
		if !ok || key == "" {
			return call, fmt.Errorf("%s is not of the form ARG=VALUE; put a value with spaces in quotes", text.Quote(word))
		}
		arg := argNamed(name, key)
		var value any = written
		if isJSON || arg.Kind != 0 && arg.Kind != tree.String {
			var err error
			if value, err = parseJSON(key, written); err != nil {
				return call, err
			}
		} else if arg.Role == antigravity.PathArg {
			value = contract.TypedPath(written)
		}
		call.Args[key] = value
	}
	return call, nil
}

// argNamed returns an argument of a tool, or the zero Arg.
func argNamed(toolName, name string) antigravity.Arg {
	if tool := antigravity.ToolNamed(toolName); tool != nil {
		if i := slices.IndexFunc(tool.Args, func(arg antigravity.Arg) bool { return arg.Name == name }); i >= 0 {
			return tool.Args[i]
		}
	}
	return antigravity.Arg{}
}

func parseJSON(name, source string) (any, error) {
	_, source = text.CutBOM(source)
	doc := tree.ParseJSON(source)
	if len(doc.Errors) > 0 {
		return nil, fmt.Errorf("%s takes JSON, and %s is not: %s", text.Printable(name), text.Quote(source), doc.Errors[0].Message)
	}
	return doc.Root.Value(), nil
}

// doubtsAbout says where a call differs from those that Antigravity is known to make.
func doubtsAbout(in contract.Input, target *antigravity.Target) []string {
	doubts := []string{}
	tool := antigravity.ToolNamed(in.Tool)
	if tool == nil && in.Tool != "" && !strings.HasPrefix(in.Tool, antigravity.EagerMCPPrefix) && !slices.Contains(target.KnownTools, in.Tool) {
		meant, _ := text.Nearest(in.Tool, antigravity.ToolNames())
		if foreign := antigravity.ForeignToolNamed(in.Tool); foreign != nil {
			meant = foreign.Ours[0]
		}
		doubts = append(doubts, "Antigravity has no known tool named "+text.Quote(in.Tool)+suggestion(meant, ""))
	}
	if tool == nil || tool.Args == nil {
		return doubts
	}
	names := []string{"toolSummary", "toolAction"}
	for _, arg := range tool.Args {
		names = append(names, arg.Name)
	}
	for name := range in.Args {
		if !slices.Contains(names, name) {
			doubts = append(doubts, fmt.Sprintf("%s has no argument %s; it has %s", tool.Name, text.Quote(name), cmp.Or(text.List(names[2:], "and"), "none")))
		}
	}
	slices.Sort(doubts)
	return doubts
}
