package lsp

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/ide"
	"github.com/aglint/aglint/internal/lint/scaffold"
	"github.com/aglint/aglint/internal/model"
)

// neighbours yields the checked files of the workspace that a file is in.
func (s *server) neighbours(f *model.File) iter.Seq[*model.File] {
	return func(yield func(*model.File) bool) {
		for _, r := range s.session.Results() {
			if r.File.Workspace == f.Workspace && !yield(r.File) {
				return
			}
		}
	}
}

func (s *server) surroundings(v view) ide.Context {
	draft := func(text string) *model.File { return s.session.Draft(v.File.Path, text) }
	return ide.Context{FS: s.session.FS(), Target: v.Target, Now: time.Now(), Neighbours: s.neighbours(v.File), Draft: draft}
}

func render(m ide.Markup, asMarkdown bool) *protocol.MarkupContent {
	if asMarkdown {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: m.Markdown()}
	}
	return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: m.Plain()}
}

func (s *server) hover(params *protocol.TextDocumentPositionParams) (any, error) {
	if v, ok := s.view(params.TextDocument.URI); ok {
		if markup, span, found := ide.Hover(v.File, v.offset(params.Position), s.surroundings(v)); found {
			return &protocol.Hover{Contents: render(markup, s.client.markdownHovers), Range: new(v.rangeOf(span))}, nil
		}
	}
	return nil, nil
}

func (s *server) complete(params *protocol.CompletionParams) (any, error) {
	list := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	if v, ok := s.view(params.TextDocument.URI); ok && !isTypingProse(v, params.Context) {
		for i, item := range ide.Complete(v.File, v.offset(params.Position), s.surroundings(v)) {
			list.Items = append(list.Items, s.completionItem(v, item, i))
			list.IsIncomplete = list.IsIncomplete || item.Kind == ide.FileItem || item.Kind == ide.FolderItem
		}
	}
	return list, nil
}

// isTypingProse reports whether a character that starts a name only in a script, such as a full stop, was typed elsewhere.
func isTypingProse(v view, context protocol.CompletionContext) bool {
	typed := context.TriggerCharacter
	return v.File.Kind != model.KindScript && typed != nil && (*typed == "." || *typed == "'")
}

func (s *server) completionItem(v view, item ide.Item, rank int) protocol.CompletionItem {
	edit := &protocol.TextEdit{Range: v.rangeOf(item.Span), NewText: item.Snippet}
	if level := indentLevel(v.src); level != "" { // an editor would go by its own settings, or by what the file held when it was opened
		edit.NewText = strings.ReplaceAll(item.Snippet, "\t", level)
	}
	converted := protocol.CompletionItem{
		Label: item.Label, Kind: s.client.itemKind(item.Kind), SortText: protocol.NewOptional(fmt.Sprintf("%05d", rank)),
		TextEdit: edit, InsertTextFormat: protocol.InsertTextFormatSnippet,
	}
	if !s.client.snippets { // an editor indents a snippet and gives it the file's line endings, but takes plain text as it is
		converted.InsertTextFormat = protocol.InsertTextFormatPlainText
		edit.NewText = scaffold.PlainSnippet(edit.NewText)
		if strings.Contains(edit.NewText, "\n") {
			edit.NewText = layOut(edit.NewText, v.src, item.Span.Start)
		}
	}
	if len(item.Also) > 0 {
		converted.AdditionalTextEdits = v.edits(item.Also)
	}
	if item.Detail != "" {
		converted.Detail = protocol.NewOptional(item.Detail)
	}
	switch {
	case len(item.Doc) == 0:
	case s.client.markdownItems:
		converted.Documentation = render(item.Doc, true)
	default:
		converted.Documentation = protocol.String(item.Doc.Plain())
	}
	return converted
}

// indentLevel returns the indentation of the first line that has any, or "".
func indentLevel(src string) string {
	for line := range strings.Lines(src) {
		if rest := strings.TrimLeft(line, " \t"); len(rest) < len(line) && strings.TrimSpace(rest) != "" {
			return line[:len(line)-len(rest)]
		}
	}
	return ""
}

// layOut gives lines that go in at offset the indentation and the line endings of the file.
func layOut(lines, src string, offset int) string {
	indent, level := text.Indent(src, offset), "  "
	if strings.HasPrefix(indent, "\t") {
		level = "\t"
	}
	return strings.NewReplacer("\n", text.Newline(src)+indent, "\t", level).Replace(lines)
}

func (c client) itemKind(kind ide.ItemKind) protocol.CompletionItemKind {
	switch {
	case kind == ide.EventItem && !slices.Contains(c.itemKinds, protocol.CompletionItemKindEvent):
		return protocol.CompletionItemKindKeyword
	case kind == ide.FolderItem && !slices.Contains(c.itemKinds, protocol.CompletionItemKindFolder):
		return protocol.CompletionItemKindFile
	}
	return [...]protocol.CompletionItemKind{
		ide.KeyItem:     protocol.CompletionItemKindProperty,
		ide.ValueItem:   protocol.CompletionItemKindValue,
		ide.EventItem:   protocol.CompletionItemKindEvent,
		ide.ToolItem:    protocol.CompletionItemKindFunction,
		ide.FileItem:    protocol.CompletionItemKindFile,
		ide.FolderItem:  protocol.CompletionItemKindFolder,
		ide.SnippetItem: protocol.CompletionItemKindSnippet,
	}[kind]
}

func (s *server) inlayHints(params *protocol.InlayHintParams) (any, error) {
	hints := []protocol.InlayHint{}
	if v, ok := s.view(params.TextDocument.URI); ok {
		for _, hint := range ide.Hints(v.File) {
			if v.spanOf(params.Range).Touches(hint.Offset) {
				hints = append(hints, protocol.InlayHint{Position: v.position(hint.Offset), Label: protocol.String(hint.Label), PaddingLeft: new(true)})
			}
		}
	}
	return hints, nil
}
