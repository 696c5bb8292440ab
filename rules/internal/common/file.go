package common

import (
	"fmt"
	"slices"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

// withContent is every kind whose text is read.
const withContent = model.AnyKind &^ model.KindMisplaced

var fileUnreadable = &lint.Rule{
	Name:     "file-unreadable",
	Summary:  "file cannot be read as UTF-8 text",
	Severity: lint.Error,
	Kinds:    model.AnyKind,
	Stage:    lint.OnFileInfo,
	Run: func(p *lint.Pass) {
		if p.ReadError != nil && p.Conflict.Len() == 0 {
			p.Report(shared.FindingOf(*p.ReadError))
		}
	},
}

var fileConflicted = &lint.Rule{
	Name:     "file-merge-conflict",
	Summary:  "file has an unresolved merge conflict",
	Severity: lint.Error,
	Kinds:    withContent,
	Stage:    lint.OnFileInfo,
	Run: func(p *lint.Pass) {
		consequence := tree.Consequence{Level: tree.Warning, Text: "the agent reads both sides"}
		switch script := p.Script(); {
		case p.Conflict.Len() == 0, script != nil && slices.ContainsFunc(script.Texts, func(s text.Span) bool { return s.Covers(p.Conflict) }):
			return
		case p.Kind == model.KindScript:
			consequence = tree.Consequence{Level: tree.Error, Text: "the hook crashes"}
		case p.ReadError != nil:
			consequence = p.Format.Unparseable
		}
		p.Report(lint.Finding{Severity: lint.SeverityOf(consequence.Level), Span: p.Conflict, Message: consequence.After(text.HasConflict), Help: text.ResolveConflict})
	},
}

var fileOverLimit = &lint.Rule{
	Name:     "file-over-limit",
	Summary:  "part of a file is too large or too deeply nested to check",
	Severity: lint.Warning,
	Kinds:    withContent,
	Run: func(p *lint.Pass) {
		for _, r := range p.Unchecked {
			p.Report(shared.FindingOf(r))
		}
	},
}

var fileBOM = &lint.Rule{
	Name:     "file-bom",
	Summary:  "file starts with a byte order mark that the target version may not read",
	Severity: lint.Error,
	Kinds:    withContent,
	Run:      checkBOM,
}

func checkBOM(p *lint.Pass) {
	if p.BOM == "" || p.Doc == nil {
		return
	}
	p.Report(lint.Finding{
		Severity: lint.SeverityOf(p.Format.BOM.Level(p.Target.Version)),
		Message:  tolerated(p, p.Format.BOM, "there is a byte order mark (BOM)"),
		Help:     "save it as UTF-8 without a BOM",
		Fixes:    []lint.Fix{{Title: "Remove the BOM", Safe: true, Edits: []text.Edit{{}}, DropsBOM: true}},
	})
}

// tolerated completes a message about something that only some versions read.
func tolerated(p *lint.Pass, t antigravity.Support, fact string) string {
	switch version := p.Target.Version; {
	case t.Since == antigravity.Always:
		return fact + ", which only lenient readers such as Antigravity accept"
	case t.Accepts(version):
		return fmt.Sprintf("%s, which Antigravity accepts only from version %s", fact, t.Since)
	case t.Level(version) != tree.Error:
		return fact + ", and Antigravity is not known to accept that here"
	case t.Since != 0:
		return p.Format.Unparseable.After(fact) + " before version " + t.Since.String()
	}
	return p.Format.Unparseable.After(fact)
}

var fileNotUTF8 = &lint.Rule{
	Name:     "file-not-utf8",
	Summary:  "file holds bytes that are not UTF-8",
	Severity: lint.Warning,
	Kinds:    withContent &^ model.KindPolicy, // Python may declare another encoding
	Run:      checkUTF8,
}

func checkUTF8(p *lint.Pass) {
	if at := text.NotUTF8(p.Text); at >= 0 && (p.Doc == nil || !p.Doc.Broken()) {
		p.Report(lint.Finding{
			Span:    text.Span{Start: at, End: at + 1},
			Message: fmt.Sprintf("the byte 0x%02X is not UTF-8, so this character will be garbled", p.Text[at]),
			Help:    text.SaveAsUTF8,
		})
	}
}
