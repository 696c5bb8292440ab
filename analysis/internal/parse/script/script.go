// Package script reads what a hook's command does, through its scripts and the modules that they load. It runs nothing.
//
// Each language is lowered to the neutral form, and one machine follows that form down every branch that Antigravity's
// payload leaves open. What it finds on the way is a [model.Trace].
package script

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Limits on the work for one hooks.json.
const (
	mostHandlers = 200
	stepsPerPass = 400_000
	stepsPerFile = 20 * stepsPerPass
	mostPasses   = 3
)

// Follow gives a parsed hooks.json a trace for each of its Intended handlers.
func Follow(f *model.File, env *model.Env) {
	hooks := f.Hooks()
	if hooks == nil || f.Misplaced != nil && f.Misplaced.Level < tree.Warning { // it may well be another tool's
		return
	}
	steps := 0
	for i, h := range hooks.Intended {
		if i == mostHandlers || steps > stepsPerFile {
			f.Unchecked = append(f.Unchecked, model.Message{Span: h.Command.Span, Text: "this file has too many handlers, so the scripts of the rest were not read"})
			break
		}
		result := traceOf(f, h, env)
		steps, hooks.Traces = steps+result.steps, append(hooks.Traces, result.trace)
	}
}

// Add gives a script the trace of one handler that reaches it: hooks.Intended[handler].
func Add(f, hooks *model.File, handler int, env *model.Env) {
	if hooks.Hooks() == nil || handler >= len(hooks.Hooks().Intended) {
		return
	}
	result := traceOf(hooks, hooks.Hooks().Intended[handler], env)
	if f.Script() == nil {
		f.Content = describe(result.sources[f.Path])
	}
	f.Script().Traces = append(f.Script().Traces, result.trace)
}

// describe says what an editor needs to know of a script's text. The source is nil if the script was not read.
func describe(src *source) *model.ScriptFile {
	script := &model.ScriptFile{Comment: "#"}
	if src == nil {
		return script
	} else if src.languageName == neutral.JavaScript {
		script.Comment = "//"
	}
	eachString([]*source{src}, func(s *thing) {
		if strings.Contains(s.at.span.In(src.text), "\n") {
			script.Texts = append(script.Texts, s.at.span)
		}
	})
	return script
}

// traceKey is all that a trace depends on, besides the disk.
type traceKey struct {
	file                         model.FileInfo
	span                         text.Span
	command, hook, matcher, home string
	event                        *antigravity.Event
	enabled, misplaced           bool
	version                      antigravity.Version
}

type traced struct {
	trace   *model.Trace
	steps   int
	files   *recorder
	sources map[string]*source
}

// traces spares the work of following a handler again for each of its files, and for each keystroke in another.
var traces = newCache[traceKey, traced](1024)

func traceOf(f *model.File, h *model.Handler, env *model.Env) traced {
	key := traceKey{
		file: f.FileInfo, span: h.Command.Span, command: h.Command.Span.In(f.Text), hook: h.Hook.Name, home: env.Home,
		event: h.Event, enabled: h.Hook.Enabled, misplaced: f.Misplaced != nil, version: env.Target.Version,
	}
	if key.file.Misplaced = nil; h.Matcher != nil {
		key.matcher = h.Matcher.Node.Text + "\x00" + strings.Join(h.Matcher.Tools, " ")
	}
	if known, ok := traces.lookUp(key); ok && known.files.holdsOn(env.FS) {
		return known
	}
	r := newReading(f, h, env)
	result := traced{trace: r.trace, steps: r.run(), files: r.files, sources: r.sources}
	r.files.files = nil
	if !slices.ContainsFunc(r.trace.Unread, func(u model.UnreadScript) bool { return u.Reason == model.NoPython }) {
		traces.store(key, result)
	}
	return result
}
