package contract

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/sandbox"
)

// After 2>/dev/null, nothing tells that a program was not found, and a guard that reads nothing would pass.
// So a probe puts a mock in such a program's place, which fails in the same way and is seen to be called.

// absentPrograms returns the well-known programs, and typos for them, that a handler may call and this machine lacks.
// One that it looks for first is left out, since it would find the mock.
func (w *planner) absentPrograms() (names []string) {
	code := w.Command.Text
	for _, file := range w.sources.files {
		code += "\n" + file.text
	}
	if !strings.Contains(code, "2>") && !strings.Contains(code, "&>") {
		return nil
	}
	words := strings.FieldsFunc(code, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	lookedFor := map[string]bool{"curl": true} // it is always a stub
	for i, word := range words {
		if model.IsUsualProgram(word) {
			names = append(names, word)
			lookedFor[word] = lookedFor[word] || i > 0 && slices.Contains([]string{"-v", "which", "type", "hash", "have", "has", "exists"}, words[i-1])
		}
	}
	for _, use := range w.Trace().Programs {
		if len(use.Words) > 0 && model.SuggestProgram(use.Words[0]) != "" {
			names = append(names, use.Words[0])
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return lookedFor[name] || sandbox.Installed(name) })
}

func notFound(program string) string { return "sh: " + program + ": not found\n" }

// runWatching runs a command, and puts back into its standard error that it called one of the absent programs.
func (v View) runWatching(ctx context.Context, command sandbox.Command, absent []string) (sandbox.Result, error) {
	for _, name := range absent {
		if err := v.Mock(ctx, name, sandbox.Answer{Stderr: notFound(name), Exit: notFoundExit}); err != nil {
			return sandbox.Result{}, err
		}
	}
	result, err := v.Run(ctx, command)
	if err != nil || len(absent) == 0 {
		return result, err
	}
	calls, err := v.Calls(ctx)
	for _, call := range calls {
		if slices.Contains(absent, call.Program) && !strings.Contains(string(result.Stderr), notFound(call.Program)) {
			result.Stderr = append([]byte(notFound(call.Program)), result.Stderr...)
		}
	}
	return result, err
}
