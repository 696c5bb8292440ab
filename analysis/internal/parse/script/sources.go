package script

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// source is some code: a file, a handler's command, or code within either.
type source struct {
	path         string // of the file that holds it
	text         string
	language     *neutral.Language
	languageName string
	tree         *neutral.Node

	place func(text.Span) text.Span // for a command: where its parts lie in hooks.json
	outer *thing                    // for code within other code: the text that held it
	start site                      // and where that was run
}

func (s *source) isFile() bool { return s.place == nil && s.outer == nil }

// site is a place in a source.
type site struct {
	source  *source
	span    text.Span
	onError bool // it was reached through a handler of errors
}

// orNone returns the zero site for one that has no source.
func (s site) orNone() site {
	if s.source == nil {
		return site{}
	}
	return s
}

// resolve returns the place in a file.
func (s site) resolve() model.Site {
	if s.source == nil {
		return model.Site{}
	}
	end := min(s.span.End, len(s.source.text))
	span := text.Span{Start: min(s.span.Start, end), End: end}
	switch {
	case s.source.outer != nil:
		outer := s.source.outer.placeOf(span, s.source.start).resolve()
		outer.InShell = outer.InShell && s.source.languageName == neutral.Shell
		return outer
	case s.source.place != nil:
		span = s.source.place(span)
	}
	return model.Site{Path: s.source.path, Span: span, InShell: s.source.languageName == neutral.Shell}
}

// largestScript is the most that is read of one script. Only bundles are larger.
const largestScript = 1 << 20

// load returns a file's code, or nil. The language is that of the program which runs it, or "".
func (m *machine) load(file, language string, from site) *source {
	if src, seen := m.sources[file]; seen {
		return src
	}
	const mostFiles = 100
	m.sources[file] = nil
	content, err := m.files.Read(file)
	content, _ = strings.CutPrefix(content, text.BOM)
	if language = cmp.Or(language, languageOfScript(file, content)); language == "" {
		return nil
	} else if len(m.trace.Files) >= mostFiles {
		m.trace.TooLong, m.trace.Incomplete = true, true
		return nil
	}
	switch {
	case strings.Contains(content, "\x00"): // there is no text to show a finding in
		m.noteUnread(model.UnreadScript{Site: from.resolve(), Reason: model.NotText, Cause: filepath.Base(file)})
		return nil
	case filepath.Ext(file) == ".json":
		m.trace.Data = append(m.trace.Data, file)
	default:
		m.trace.Files = append(m.trace.Files, file)
	}
	if err != nil && !errors.Is(err, disk.ErrTooLarge) {
		return nil // checking the file says why
	} else if err != nil || len(content) > largestScript {
		m.noteUnread(model.UnreadScript{Site: from.resolve(), File: file, Reason: model.BeyondReader, Cause: "it is larger than the limit of 1 MiB"})
		return nil
	}
	m.sources[file] = m.lower(&source{path: file, text: content, languageName: language}, from)
	return m.sources[file]
}

// embed returns the code in a text, or nil.
func (m *machine) embed(code *thing, language string, from site) *source {
	m.spend(len(code.text) / 64)
	return m.lower(&source{path: m.source.path, text: code.text, languageName: language, outer: code, start: from}, from)
}

type lowered struct {
	text string
	tree *neutral.Node
	err  error
}

// trees keeps each file's latest tree by its path, and the tree of other code by its text.
var trees = newCache[[3]string, lowered](1024)

// lower fills in a source's tree. It returns nil if there is none.
func (m *machine) lower(src *source, from site) *source {
	if src.language = m.languageNamed(src.languageName); src.language == nil {
		return nil
	}
	key, name := [3]string{src.languageName, "", src.text}, ""
	if src.isFile() {
		key, name = [3]string{src.languageName, src.path}, filepath.Base(src.path)
	}
	result, ok := trees.lookUp(key)
	if !ok || result.text != src.text {
		result.tree, result.err = src.language.Lower(name, src.text)
		if result.text = src.text; !errors.Is(result.err, neutral.ErrNoInterpreter) {
			trees.store(key, result)
		}
	}
	if src.tree = result.tree; result.err != nil {
		m.noteUnread(src.unread(result.err, from))
		return nil
	}
	if !slices.ContainsFunc(m.lowered, func(s *source) bool { return s.tree == src.tree }) {
		m.lowered = append(m.lowered, src)
	}
	return src
}

// unread says why a source could not be lowered. Code within other code is never blamed, since parts of it may be unknown.
func (s *source) unread(err error, from site) model.UnreadScript {
	unread := model.UnreadScript{Site: from.resolve(), Reason: model.BeyondReader, Cause: err.Error()}
	if s.isFile() {
		unread.File = s.path
	}
	var mistake *neutral.SyntaxError
	if errors.Is(err, neutral.ErrNoInterpreter) {
		unread.Reason = model.NoPython
	} else if errors.As(err, &mistake) && s.isFile() {
		unread.Reason, unread.Site = model.BadSyntax, site{source: s, span: mistake.Span}.resolve()
	}
	return unread
}

func (m *machine) noteUnread(unread model.UnreadScript) {
	if !slices.Contains(m.trace.Unread, unread) {
		m.trace.Unread = append(m.trace.Unread, unread)
	}
}
