package lsp

import (
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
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
