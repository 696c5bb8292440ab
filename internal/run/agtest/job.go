package agtest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Result is one result of a case.
type Result struct {
	model.CaseRun
	Path     string        // of the case file, as output shows it
	At       text.Position // of the expectation that was not met, else of the case
	Duration time.Duration
	Updated  []string // the golden files that were written, as output shows them
}

// job is a case with one of its sets of arguments.
type job struct {
	*model.Case
	name      string
	variant   *tree.Node // an item of Each, or nil
	file      *model.File
	lines     *text.Lines
	target    *antigravity.Target
	workspace *workspace
	options   *Options

	inCheck bool // it is part of a check, which one bad case must not end

	recording sync.Mutex
	runs      []*contract.Run // of handlers, in the latest try

	conditions                  // of the latest try
	missedTimeout atomic.Bool   // a short one, in the latest try
	took          time.Duration // the latest try, without the wait for its turn
}

func jobsOf(f *session.Result, w *workspace, options *Options) []*job {
	var jobs []*job
	lines := text.NewLines(f.File.Text)
	for _, c := range f.File.Cases() {
		variants := c.Each
		if variants == nil {
			variants = []*tree.Node{nil}
		}
		for _, variant := range variants {
			j := &job{Case: c, name: c.Name + label(variant), variant: variant, file: f.File, lines: lines, target: f.Target, workspace: w, options: options}
			if options.Only == nil || options.Only.MatchString(c.Name) || options.Only.MatchString(j.name) {
				jobs = append(jobs, j)
			}
		}
	}
	return jobs
}

// label tells the results of one case apart.
func label(variant *tree.Node) string {
	if variant == nil {
		return ""
	}
	const longest = 80
	var values []string
	for _, m := range variant.Items {
		value := m.Text
		if !m.IsText() {
			value = compactJSON(m.Value())
		}
		if len(variant.Items) > 1 || text.IsSecretName(m.Name()) {
			value = m.Name() + "=" + value
		}
		values = append(values, value)
	}
	return " [" + text.Shorten(text.Mask(strings.Join(values, ", ")), longest) + "]"
}

func (j *job) run(ctx context.Context) ([]Result, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	results, err := j.runInTurn(ctx)
	if unavailable, ok := errors.AsType[*sandbox.UnavailableError](err); ok {
		results, err = []Result{j.blocked(unavailable.Error())}, nil
	}
	if errors.Is(err, errSetup) && j.inCheck {
		results, err = []Result{j.failed(nil, err.Error())}, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	path := disk.Display(j.options.Dir, j.file.Path)
	if err != nil {
		at := j.lines.Position(nameSpan(j.Case).Start, text.CodePoints)
		return nil, fmt.Errorf("%s:%d:%d: case %s: %w", path, at.Line+1, at.Column+1, text.Quote(j.name), err)
	}
	for i := range results {
		r := &results[i]
		r.Path, r.Duration = path, j.took/time.Duration(len(results))
		if r.At = j.lines.Position(r.Span.Start, text.CodePoints); r.Cause.Len() > 0 {
			r.At = j.lines.Position(r.Cause.Start, text.CodePoints)
		}
		j.makeShowable(r)
	}
	return results, nil
}

func (j *job) runKind(ctx context.Context) ([]Result, error) {
	switch j.Kind {
	case model.TranscriptCase:
		return j.runTranscript(ctx)
	case model.GoldenCase:
		return j.runGolden(ctx)
	case model.PolicyCase:
		return j.runPolicy(ctx)
	case model.SuiteCase:
		return j.runSuite(ctx)
	}
	result, err := j.runSteps(ctx)
	return []Result{result}, err
}

// makeShowable gives each detail a line of its own, and hides credentials, those of the case's environment too.
func (j *job) makeShowable(r *Result) {
	const shortestSecret = 8
	var secrets []string
	for _, step := range j.Steps {
		for _, variable := range step.Setup.Env {
			if name, value, _ := strings.Cut(variable, "="); text.IsSecretName(name) && len(value) >= shortestSecret {
				secrets = append(secrets, value, "****")
			}
		}
	}
	hider := strings.NewReplacer(secrets...)
	show := func(s string) string { return text.MaskTokens(hider.Replace(s)) }
	r.Name = show(r.Name)
	r.Message = text.Printable(show(r.Message))
	for _, side := range []*string{&r.Difference.Expected, &r.Difference.Actual} {
		const longest = 100_000
		*side = text.PrintableLines(text.Mask(hider.Replace(text.Shorten(*side, longest))))
	}
	if len(r.Details) > 0 {
		r.Details = strings.Split(strings.TrimRight(show(strings.Join(r.Details, "\n")), "\n"), "\n")
	}
	for i, line := range r.Details {
		r.Details[i] = text.Printable(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "    "))
	}
}

func nameSpan(c *model.Case) text.Span { return c.Node.Get("name").Inner() }

func (j *job) result(status model.CaseStatus, message string, details []string) Result {
	return Result{CaseRun: model.CaseRun{Name: j.name, Status: status, Span: nameSpan(j.Case), Message: message, Details: details}}
}

func (j *job) passed() Result { return j.result(model.CasePassed, "", nil) }

// failed is the result when an expectation was not met. cause is that expectation, or nil.
func (j *job) failed(cause *tree.Node, message string, details ...string) Result {
	r := j.result(model.CaseFailed, message, details)
	if cause != nil {
		r.Cause = cause.Head()
	}
	return r
}

// blocked is the result when the machine or the evidence cannot decide.
func (j *job) blocked(message string, details ...string) Result {
	return j.result(model.CaseBlocked, message, details)
}

// miss is an expectation that was not met.
type miss struct {
	cause      *tree.Node
	message    string
	details    []string
	difference model.Difference
}

// unequal is the miss of a word that had to be one of several.
func unequal(cause *tree.Node, subject string, wanted []string, got string, details ...string) miss {
	return miss{
		cause: cause, message: "expected " + subject + " " + text.QuoteList(wanted, "or") + ", got " + text.Quote(got), details: details,
		difference: model.Difference{Expected: text.List(wanted, "or"), Actual: got},
	}
}

// checked is a pass if there are no misses, and otherwise a failure that leads with the first.
func (j *job) checked(misses []miss) Result {
	if len(misses) == 0 {
		return j.passed()
	}
	r := j.failed(misses[0].cause, misses[0].message, misses[0].details...)
	r.Difference = misses[0].difference
	for _, m := range misses[1:] {
		r.Details = append(append(r.Details, "also: "+m.message), m.details...)
	}
	return r
}
