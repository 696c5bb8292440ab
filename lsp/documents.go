package lsp

import (
	"io"
	"os"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

// document is an open file.
type document struct {
	path    string
	uri     uri.URI
	version int32
	text    string

	// Most editors take a byte order mark off when they read a file, and put it back when they save.
	// The session gets the text with that mark, or opening a file would hide why Antigravity refuses it.
	hiddenMark string
	sendsMark  bool

	behindDisk bool // another program wrote the file, and the editor has not loaded that yet
	claimed    bool // the editor has been told that the file is ours
}

type documentParams struct {
	TextDocument struct {
		URI     string `json:"uri"`
		Version int32  `json:"version"`
		Text    string `json:"text"`
	} `json:"textDocument"`
	Changes []contentChange `json:"contentChanges"`
}

type contentChange struct {
	Range *protocol.Range `json:"range"` // nil for the whole text
	Text  string          `json:"text"`
}

// document returns the open file that params name, or nil.
func (s *server) document(params *documentParams) *document {
	path, _ := pathOf(params.TextDocument.URI)
	return s.documents[path]
}

func (s *server) didOpen(params *documentParams) {
	opened := params.TextDocument
	path, ok := pathOf(opened.URI)
	if !ok {
		return
	}
	doc := &document{path: path, uri: uri.URI(opened.URI), version: opened.Version}
	doc.setText(opened.Text)
	doc.readMark()
	s.documents[path] = doc
	s.markEdited(doc)
}

func (s *server) didChange(params *documentParams) {
	if doc := s.document(params); doc != nil {
		doc.version = params.TextDocument.Version
		doc.setText(applyChanges(doc.text, params.Changes, s.client.unit))
		s.markEdited(doc)
	}
}

func (s *server) didSave(params *documentParams) {
	if path, ok := pathOf(params.TextDocument.URI); ok {
		s.changedOnDisk(saved, path)
	}
}

func (s *server) didClose(params *documentParams) {
	if doc := s.document(params); doc != nil {
		delete(s.documents, doc.path)
		s.forgetShown(doc.path) // some editors clear a file's diagnostics when it closes
		s.show(s.session.DropBuffer(doc.path))
	}
}

func (s *server) markEdited(doc *document) {
	if !slices.Contains(s.edited, doc) {
		s.edited = append(s.edited, doc)
	}
}

// checkEdited brings the session up to date with the editor.
func (s *server) checkEdited() {
	edited := s.edited
	if s.edited = nil; len(edited) == 0 {
		return
	}
	updates := make([]session.Update, len(edited))
	for i, doc := range edited {
		updates[i] = s.session.SetBuffer(doc.path, doc.hiddenMark+doc.text)
	}
	for _, doc := range edited {
		s.followEdit(doc)
		s.publish(doc.path, true)
		s.claim(doc)
	}
	s.show(updates...)
}

// claim tells the editor that an open file has one of Antigravity's formats, so that it can turn off its own checks of it.
func (s *server) claim(doc *document) {
	r := s.session.Result(doc.path)
	if !s.client.hasViews || doc.claimed || r == nil {
		return
	}
	f := r.File
	isLoose := f.Scope == model.NotInstalled && f.Plugin == "" && f.Kind != model.KindSkill // such a hooks.json may be any tool's
	if !isLoose && f.Misplaced == nil && f.Kind.Info().Schema != "" {
		doc.claimed = true
		s.conn.notify("aglint/claimed", named{string(doc.uri)})
	}
}

func (d *document) setText(content string) {
	if d.text = content; strings.HasPrefix(content, text.BOM) {
		d.hiddenMark, d.sendsMark = "", true
	}
}

// isSaved reports whether the file on disk has the buffer's text.
func (d *document) isSaved() bool {
	content, err := disk.Read(d.path, len(d.hiddenMark)+len(d.text))
	return err == nil && content == d.hiddenMark+d.text
}

// readMark looks at the saved file, and reports whether hiddenMark changed.
func (d *document) readMark() bool {
	before := d.hiddenMark
	if !d.sendsMark {
		d.hiddenMark = markOf(d.path)
	}
	return d.hiddenMark != before
}

// markOf returns the byte order mark of a saved file: that of UTF-8, one of UTF-16, or "".
func markOf(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := disk.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var start [len(text.BOM)]byte
	_, _ = io.ReadFull(file, start[:]) // a short file has what it has
	for _, mark := range []string{text.BOM, "\xFF\xFE", "\xFE\xFF"} {
		if strings.HasPrefix(string(start[:]), mark) {
			return mark
		}
	}
	return ""
}

// applyChanges makes the changes, each to the text that the one before it left. Editors send the changes of a
// replace-all from the end backwards, and such a run costs one pass over the text.
func applyChanges(src string, changes []contentChange, unit text.Unit) string {
	for len(changes) > 0 {
		if changes[0].Range == nil {
			src, changes = changes[0].Text, changes[1:]
			continue
		}
		m := newMapper(src, unit)
		var run []text.Edit
		for ; len(changes) > 0 && changes[0].Range != nil; changes = changes[1:] {
			span := m.spanOf(*changes[0].Range)
			if len(run) > 0 && span.End >= run[len(run)-1].Span.Start {
				break
			}
			run = append(run, text.Edit{Span: span, New: changes[0].Text})
		}
		src = text.Apply(src, run)
	}
	return src
}

// view is a checked file as the editor sees it.
type view struct {
	*session.Result
	mapper
}

// view returns the file at a URI, if it is ours.
func (s *server) view(spelled uri.URI) (view, bool) {
	path, _ := pathOf(spelled)
	r := s.session.Result(path)
	if r == nil {
		return view{}, false
	}
	return s.viewOf(r), true
}

func (s *server) viewOf(r *session.Result) view { return view{r, s.mapper(r.File.Path, r.File.Text)} }
