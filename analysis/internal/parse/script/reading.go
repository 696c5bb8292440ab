package script

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// handler is what Antigravity gives one handler.
type handler struct {
	*model.Handler
	payload      []antigravity.PayloadField
	tools        []string
	admitsOthers bool                       // its matcher may let through tools that are not in the catalogue
	arguments    map[string]antigravity.Arg // of all its tools
}

func newHandler(h *model.Handler, version antigravity.Version) *handler {
	all := &handler{Handler: h, payload: h.Event.Payload(version), arguments: map[string]antigravity.Arg{}}
	if !h.Event.Grouped {
		return all
	}
	if all.tools, all.admitsOthers = antigravity.ToolNames(), true; h.Matcher != nil {
		all.tools, all.admitsOthers = slices.Clone(h.Matcher.Tools), false
		for _, alternative := range h.Matcher.Alternatives {
			if foreign := antigravity.ForeignToolNamed(alternative.Text); foreign != nil { // as it will be once the matcher is fixed
				all.tools = append(all.tools, foreign.Ours...)
			} else {
				all.admitsOthers = all.admitsOthers || !alternative.Known || alternative.EagerMCP
			}
		}
	}
	slices.Sort(all.tools)
	all.tools = slices.DeleteFunc(slices.Compact(all.tools), func(name string) bool {
		tool := antigravity.ToolNamed(name)
		return tool != nil && tool.Since > version
	})
	for _, name := range all.tools {
		if tool := antigravity.ToolNamed(name); tool != nil {
			for _, arg := range tool.Args {
				all.arguments[arg.Name] = arg
			}
		}
	}
	return all
}

// reading is the work on one handler, over all its passes.
type reading struct {
	*handler
	file  *model.File // the hooks.json
	env   *model.Env
	files *recorder
	dir   string // where the command starts, slash-separated
	trace *model.Trace

	languages map[string]*neutral.Language
	sources   map[string]*source
	lowered   []*source
	noted     map[any]any

	// forgiven holds the paths of the mistakes found so far. A mistake often keeps a script from reaching the rest
	// of its code, so the next pass goes on as if these fields were sent, or could have any value.
	forgiven map[string]bool

	added         map[string]bool           // keys that the script itself puts into the payload
	otherPaths    map[string]bool           // the names of the files that it uses by a path that is not relative
	testedBlindly map[string]bool           // the fields that it compares with something unknown
	conditions    map[*model.FieldRead]bool // the reads whose value serves only as a condition
}

func newReading(f *model.File, h *model.Handler, env *model.Env) *reading {
	r := &reading{
		handler: newHandler(h, env.Target.Version), file: f, env: env, dir: filepath.ToSlash(f.Dir()),
		files:     &recorder{env.FS, map[string]model.Entry{}, map[string]fileContent{}},
		languages: map[string]*neutral.Language{}, sources: map[string]*source{}, noted: map[any]any{},
		forgiven: map[string]bool{}, added: map[string]bool{}, otherPaths: map[string]bool{}, testedBlindly: map[string]bool{},
		conditions: map[*model.FieldRead]bool{},
	}
	r.trace = &model.Trace{
		Command: model.Site{Path: f.Path, Span: h.Command.Span}, Hook: h.Hook.Name, Enabled: h.Hook.Enabled, Event: h.Event, Tools: r.tools,
		IsPlain: h.Shell != nil && h.Shell.Prints == nil && h.Shell.OnFailure == nil,
		Shared:  f.Scope == model.Global || f.Scope == model.NotInstalled && f.Plugin != "",
	}
	if f.Misplaced == nil && (f.Scope != model.NotInstalled || f.Plugin != "") {
		r.trace.Dir = f.Dir()
	}
	return r
}

// run fills in the trace, and returns the number of steps that it took.
func (r *reading) run() (steps int) {
	for range mostPasses {
		if steps += r.pass(); !r.findMistakes() || r.trace.TooLong {
			break
		}
	}
	r.trace.Strings = r.strings()
	for _, use := range r.trace.Paths {
		use.Rooted = r.otherPaths[path.Base(use.Path)]
	}
	return steps
}

func (r *reading) pass() (steps int) {
	silence := &output{}
	m := &machine{
		reading: r, operations: operations(), budget: stepsPerPass, active: map[*neutral.Node]int{}, packages: map[string]value{}, copies: map[*thing]bool{},
		printed: &cell{value{{kind: kindOutput, output: silence}}}, pending: &cell{nothing}, said: &cell{nothing}, cwd: &cell{value{plain(r.dir)}},
		isSwitched: &cell{no}, payloadInput: &cell{wholePayload},
	}
	m.stdin = m.payloadInput
	command := &source{path: r.file.Path, text: r.Command.Text, languageName: neutral.Shell}
	command.place = func(s text.Span) text.Span { return r.Command.Sub(s.Start, s.End) }
	if m.caller = (site{source: command, span: text.Span{End: len(command.text)}}); m.lower(command, m.caller) == nil {
		r.trace.Incomplete = true
		return 0
	}
	for _, status := range m.runProcess(command, &contents{}) {
		if r.trace.MayFail = r.trace.MayFail || status.text != "0"; isFailure(status) {
			m.noteExit(status).Reaches = true
		}
	}
	if !r.trace.TooLong {
		m.deliver(m.printed.value)
	}
	m.notePrints()
	r.trace.MayBeQuiet = r.trace.MayBeQuiet || slices.ContainsFunc(m.printed.value, func(t *thing) bool { return t.output == silence })
	return m.steps
}
