package lsp

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint/scaffold"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/agtest"
)

// caseFile is an element of the answer to aglint/cases.
type caseFile struct {
	URI   uri.URI     `json:"uri"`
	Name  string      `json:"name"`
	Error string      `json:"error"` // why its cases cannot run, or ""
	Cases []caseEntry `json:"cases"`
}

type caseEntry struct {
	Name    string         `json:"name"`  // as aglint.runCases takes it
	Label   string         `json:"label"` // fit to show
	Range   protocol.Range `json:"range"`
	Results []caseResult   `json:"results"` // of its last run, while nothing that it depends on has changed
}

// caseResult is how a case ended, for one of its sets of arguments.
type caseResult struct {
	Case     string           `json:"case"`
	Name     string           `json:"name"`
	Status   model.CaseStatus `json:"status"`
	Message  string           `json:"message"`
	Range    protocol.Range   `json:"range"` // of the expectation that was not met, or else of the case's name
	Expected string           `json:"expected"`
	Actual   string           `json:"actual"`
}

func (v view) caseResult(c *model.Case, run model.CaseRun) caseResult {
	return caseResult{
		Case: c.Name, Name: text.Printable(run.Name), Status: run.Status, Range: v.rangeOf(cmp.Or(run.Cause, run.Span)),
		Message:  strings.Join(append([]string{run.Message}, run.Details...), "\n"),
		Expected: run.Difference.Expected, Actual: run.Difference.Actual,
	}
}

func (s *server) listCases(jsonrpc2.RawMessage) (any, error) {
	files := []caseFile{}
	for _, r := range s.session.Results() {
		if r.File.Kind != model.KindCases {
			continue
		}
		v, name := s.viewOf(r), text.Printable(disk.Display(s.options.Dir, r.File.Path))
		file := caseFile{URI: s.uriOf(r.File.Path), Name: name, Error: errorText(r.File.Err(name)), Cases: []caseEntry{}}
		for _, c := range r.File.Cases() {
			entry := caseEntry{Name: c.Name, Label: text.Printable(text.Mask(c.Name)), Range: v.rangeOf(c.Node.Span), Results: []caseResult{}}
			for _, run := range s.hooks.hookScheduler.CaseRuns(r.File, c) {
				entry.Results = append(entry.Results, v.caseResult(c, run))
			}
			file.Cases = append(file.Cases, entry)
		}
		files = append(files, file)
	}
	return files, nil
}

// runCases runs the named cases of a file, or all of them, and returns their results.
func (s *server) runCases(params *commandParams) (any, error) {
	var file uri.URI
	var names []string
	if err := readOptional(params, 1, &file, &names); err != nil {
		return nil, err
	}
	v, ok := s.view(file)
	if !ok || v.File.Kind != model.KindCases {
		return nil, refusal("that is not a case file")
	}
	root := v.File.Workspace
	cases := slices.DeleteFunc(slices.Clone(v.File.Cases()), func(c *model.Case) bool { return names != nil && !slices.Contains(names, c.Name) })
	if err := v.File.Err(disk.Display(root, v.File.Path)); err != nil {
		return nil, refusal("%v", err)
	} else if len(cases) == 0 {
		return nil, refusal("the file has no such case")
	}
	if err := s.requireSaved(root, v.File.Path); err != nil {
		return nil, err
	}
	for _, ref := range v.File.References { // the scripts and golden files of other kinds of case
		if doc := s.documents[ref.Path]; doc != nil && !doc.behindDisk && !doc.isSaved() {
			return nil, refusal("%s", saveFirst(root, ref.Path))
		}
	}
	return s.whenTrusted(root, func(ctx context.Context, noSandbox bool) (func() any, error) {
		ended, update, err := s.hooks.hookScheduler.RunCases(ctx, v.Result, cases, agtest.Options{Dir: root, Home: s.options.Home, NoSandbox: noSandbox})
		return func() any {
			s.show(update)
			s.followNeeds()
			var results []caseResult
			counts := map[model.CaseStatus]int{}
			for _, r := range ended {
				i := slices.IndexFunc(cases, func(c *model.Case) bool { return c.Node.Get("name").Inner() == r.Span })
				results = append(results, v.caseResult(cases[i], r.CaseRun))
				counts[r.Status]++
			}
			if !s.client.hasViews {
				s.tell(protocol.MessageTypeInfo, fmt.Sprintf("aglint: %d passed, %d failed, %d blocked", counts[model.CasePassed], counts[model.CaseFailed], counts[model.CaseBlocked]))
			}
			return results
		}, err
	}), nil
}

// saveCase adds a case that a report offers to a case file, and shows it there. Without arguments, it is the first of the latest report.
func (s *server) saveCase(params *commandParams) error {
	var address uri.URI
	var index int
	if err := readOptional(params, 0, &address, &index); err != nil {
		return err
	}
	p := s.pageAt(address)
	if p == nil || index < 0 || index >= len(p.offers) {
		return refusal("there is no such call to save; try it again")
	}
	c := p.offers[index].Case
	f := s.caseFileFor(p.root, c.Hook)
	if i := slices.IndexFunc(f.Cases(), func(other *model.Case) bool { return other.Name == c.Name }); i >= 0 {
		s.showDocument(s.uriOf(f.Path), new(s.location(f, f.Cases()[i].Node.Get("name").Inner()).Range))
		s.tell(protocol.MessageTypeInfo, disk.Display(p.root, f.Path)+" has this case already")
		return nil
	}
	content, err := scaffold.CaseFile(c)
	change := disk.Change{Path: f.Path, New: content}
	if f.Doc != nil {
		var edit text.Edit
		edit, err = scaffold.AddCase(f, c)
		content = text.Apply(f.Text, []text.Edit{edit})
		change.Old, change.New = new(f.Saved()), f.BOM+content
	}
	if err != nil {
		return refusal("cannot add the case to %s: %v", disk.Display(p.root, f.Path), err)
	}
	if err := s.write(p.root, change); err != nil {
		return err
	}
	at := max(0, strings.LastIndex(content, "- name:"))
	s.showDocument(s.uriOf(f.Path), new(newMapper(content, s.client.unit).rangeOf(text.Span{Start: at, End: at})))
	s.tell(protocol.MessageTypeInfo, "aglint saved the case in "+disk.Display(p.root, f.Path))
	return nil
}

// caseFileFor prefers a valid file that has cases of this hook, then one with any hook case. Otherwise it gives only a new path.
func (s *server) caseFileFor(root, hook string) *model.File {
	files := s.session.FS()
	found := &model.File{FileInfo: model.FileInfo{Path: filepath.Join(scaffold.CustomizationFolder(files, root), "hooks", "calls.agtest.yaml")}}
	for _, r := range s.session.Results() {
		f := r.File
		if f.Workspace != root || f.Plugin != "" || len(agtest.HookCases(f)) == 0 || f.Tree().Get("cases").Style != tree.Plain {
			continue
		}
		if hook != "" && slices.ContainsFunc(f.Cases(), func(c *model.Case) bool { return c.Node.Get("hook").Str() == hook }) {
			return f
		} else if found.Doc == nil {
			found = f
		}
	}
	return found
}
