package lsp

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

const fixAllKind = protocol.CodeActionKindSourceFixAll + "." + source

// safeFixes gives what aglint --fix would: the safe fixes, applied until none is left. It counts them too.
func (s *server) safeFixes(v view) (lint.Fix, int) {
	fix, n := lint.Merge(v.src, v.Findings, false)
	if n == 0 {
		return fix, 0
	}
	saved, n := s.session.Fixed(v.File.Path, false)
	mark, fixed := text.CutBOM(saved)
	fix.DropsBOM = mark == "" && v.markWidth > 0
	switch {
	case fixed == v.src && !fix.DropsBOM:
		return fix, 0
	case text.Apply(v.src, fix.Edits) != fixed: // it took several rounds
		fix.Edits = []text.Edit{difference(v.src, fixed)}
	}
	return fix, n
}

func (s *server) fixAll(v view) []action {
	fix, n := s.safeFixes(v)
	if n == 0 {
		return nil
	}
	return []action{{title: "Apply all safe aglint fixes", kind: fixAllKind, edits: []fileEdit{editOf(v.File, fix)}}}
}

// bulkFixes offers to fix the like of a finding, where there is more than that one.
func (s *server) bulkFixes(v view, f *lint.Finding, safeOnesToo bool) (actions []action) {
	hasSafeFix := func(f lint.Finding) bool { return f.Fix(false) != nil }
	if first := slices.IndexFunc(v.Findings, hasSafeFix); safeOnesToo && first >= 0 && slices.ContainsFunc(v.Findings[first+1:], hasSafeFix) {
		actions = append(actions, commandAction("Apply all safe aglint fixes in this file", fixCommand, "", s.uriOf(v.File.Path)))
	}
	if len(f.Fixes) == 0 {
		return actions
	}
	here, everywhere := len(fixable(v.Findings, f.Rule)), 0
	for _, r := range s.session.Results() {
		everywhere += len(fixable(r.Findings, f.Rule))
	}
	if here > 1 {
		actions = append(actions, commandAction(fmt.Sprintf("Fix all %d of %s in this file", here, f.Rule), fixCommand, f.Rule, s.uriOf(v.File.Path)))
	}
	if everywhere > here {
		actions = append(actions, commandAction(fmt.Sprintf("Fix all %d of %s in the workspace", everywhere, f.Rule), fixCommand, f.Rule))
	}
	return actions
}

func fixable(findings []lint.Finding, rule string) (kept []lint.Finding) {
	for i := range findings {
		if f := &findings[i]; f.Rule == rule && len(f.Fixes) > 0 {
			kept = append(kept, *f)
		}
	}
	return kept
}

// fixMany makes one edit of all the safe fixes or, for one rule that the user chose, of all its fixes.
func (s *server) fixMany(params *commandParams) error {
	var rule string
	var only uri.URI
	if err := readOptional(params, 0, &rule, &only); err != nil {
		return err
	}
	var files []fileEdit
	fixes := 0
	for _, r := range s.session.Results() {
		if path, _ := pathOf(only); len(r.Findings) == 0 || only != "" && path != r.File.Path || only == "" && r.File.Scope == model.Global {
			continue
		}
		v := s.viewOf(r)
		fix, n := lint.Merge(v.src, slices.DeleteFunc(fixable(r.Findings, rule), func(f lint.Finding) bool { return !v.canApply(f.Fixes[0]) }), true)
		if rule == "" {
			fix, n = s.safeFixes(v)
		}
		if n > 0 {
			files, fixes = append(files, editOf(r.File, fix)), fixes+n
		}
	}
	if fixes == 0 {
		s.tell(protocol.MessageTypeInfo, "aglint has no "+cmp.Or(rule, "safe")+" fix to apply. The light bulb on a finding has any others.")
		return nil
	}
	done := "aglint fixed " + text.Count(fixes, "finding") + " in " + text.Count(len(files), "file")
	return s.apply("aglint fixes", files, func() { s.tell(protocol.MessageTypeInfo, done) })
}

// difference returns the shortest single edit that turns before into after, on whole characters.
func difference(before, after string) text.Edit {
	start, tail := 0, 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	for start > 0 && start < len(before) && !utf8.RuneStart(before[start]) {
		start--
	}
	for tail < min(len(before), len(after))-start && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(before[len(before)-tail]) {
		tail--
	}
	return text.Edit{Span: text.Span{Start: start, End: len(before) - tail}, New: after[start : len(after)-tail]}
}
