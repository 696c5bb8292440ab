package lsp

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/aglint/aglint/internal/base/testenv"
)

type textEdit struct {
	Range   region
	NewText string
}

type workspaceEdit struct {
	Changes         map[string][]textEdit
	DocumentChanges []struct {
		TextDocument struct {
			URI     string
			Version *int
		}
		Edits                []textEdit
		Kind, OldURI, NewURI string
	}
}

type commandCall struct {
	Title     string            `json:"title"`
	Command   string            `json:"command"`
	Arguments []json.RawMessage `json:"arguments"`
}

type codeAction struct {
	Title, Kind string
	IsPreferred bool
	Edit        *workspaceEdit
	Command     *commandCall
}

// UnmarshalJSON takes a plain command too.
func (a *codeAction) UnmarshalJSON(data []byte) error {
	var plain commandCall
	if json.Unmarshal(data, &plain) == nil && plain.Command != "" {
		*a = codeAction{Title: plain.Title, Command: &plain}
		return nil
	}
	type literal codeAction
	return json.Unmarshal(data, (*literal)(a))
}

// walk visits each place where a cursor can be, until visit returns false.
func (e *editor) walk(src string, visit func(offset int, p position) bool) {
	var p position
	for offset := 0; visit(offset, p) && offset < len(src); {
		r, size := utf8.DecodeRuneInString(src[offset:])
		if strings.HasPrefix(src[offset:], "\r\n") {
			size = 2
		}
		switch offset += size; {
		case r == '\r' || r == '\n':
			p = position{Line: p.Line + 1}
		case e.encoding == "utf-8":
			p.Character += size
		case e.encoding == "utf-16":
			p.Character += utf16.RuneLen(r)
		default:
			p.Character++
		}
	}
}

func (e *editor) positionIn(src string, offset int) (found position) {
	e.walk(src, func(at int, p position) bool {
		found = p
		return at < offset
	})
	return found
}

func (e *editor) offsetIn(src string, wanted position) int {
	e.t.Helper()
	found := -1
	e.walk(src, func(at int, p position) bool {
		if p == wanted {
			found = at
		}
		return found < 0
	})
	if found < 0 {
		e.t.Fatalf("there is no position %v in %q", wanted, src)
	}
	return found
}

func (e *editor) pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil {
		e.t.Fatal(err)
	}
	if rest := filepath.FromSlash(parsed.Path[1:]); filepath.IsAbs(rest) {
		return strings.ToUpper(rest[:1]) + rest[1:] // the drive
	}
	return parsed.Path
}

// text returns a file's buffer, or else what is saved.
func (e *editor) text(name string) string {
	e.t.Helper()
	if content, open := e.buffers[e.uri(name)]; open {
		return content
	}
	return testenv.Read(e.t, e.pathOf(e.uri(name)))
}

func (e *editor) under(name string, r region) string {
	e.t.Helper()
	src := e.text(name)
	return src[e.offsetIn(src, r.Start):e.offsetIn(src, r.End)]
}

func (e *editor) about(name string) object { return object{"textDocument": object{"uri": e.uri(name)}} }

// at names the place in a file where some text begins.
func (e *editor) at(name, part string) object {
	e.t.Helper()
	offset := strings.Index(e.text(name), part)
	if offset < 0 {
		e.t.Fatalf("%s does not hold %q", name, part)
	}
	params := e.about(name)
	params["position"] = e.positionIn(e.text(name), offset)
	return params
}

func (e *editor) open(name string) { e.openWith(name, e.text(name)) }

func (e *editor) openWith(name, content string) {
	uri := e.uri(name)
	e.buffers[uri], e.versions[uri] = content, 0
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": uri, "languageId": "plaintext", "version": 0, "text": content}})
}

func (e *editor) change(name, content string) { e.changeBy(name, content, object{"text": content}) }

// changeBy sends changes that are known to lead to content.
func (e *editor) changeBy(name, content string, changes ...object) {
	uri := e.uri(name)
	e.buffers[uri] = content
	e.versions[uri]++
	e.notify("textDocument/didChange", object{"textDocument": object{"uri": uri, "version": e.versions[uri]}, "contentChanges": changes})
}

// save writes only a changed text. The server's watch may report a write before the save does, and that starts a run of its own.
func (e *editor) save(name string) {
	if old, _ := os.ReadFile(e.path(name)); string(old) != e.text(name) {
		e.writeFile(name, e.text(name))
	}
	e.notify("textDocument/didSave", e.about(name))
}

func (e *editor) close(name string) {
	delete(e.buffers, e.uri(name))
	e.notify("textDocument/didClose", e.about(name))
}

// writeFile changes the disk, and does not tell the server.
func (e *editor) writeFile(name, content string) {
	testenv.Write(e.t, e.root, map[string]string{name: content})
}

func (e *editor) must(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

// actions returns those of some kinds, or of any, for a whole file.
func (e *editor) actions(name string, only ...string) []codeAction {
	e.t.Helper()
	params := e.about(name)
	params["range"] = region{End: position{Line: 1 << 20}}
	params["context"] = object{"diagnostics": []diagnostic{}, "only": only}
	var actions []codeAction
	e.request("textDocument/codeAction", params, &actions)
	return actions
}

func (e *editor) hasAction(name, title string) bool {
	return slices.ContainsFunc(e.actions(name), func(a codeAction) bool { return strings.HasPrefix(a.Title, title) })
}

// action returns the first whose title starts in a given way.
func (e *editor) action(name, title string) codeAction {
	e.t.Helper()
	var titles []string
	for _, action := range e.actions(name) {
		if strings.HasPrefix(action.Title, title) {
			return action
		}
		titles = append(titles, action.Title)
	}
	e.t.Fatalf("no action starts with %q among %q", title, titles)
	return codeAction{}
}

func (e *editor) accept(action codeAction) {
	e.t.Helper()
	if action.Edit != nil {
		e.apply(action.Edit)
	}
	if action.Command != nil {
		e.request("workspace/executeCommand", action.Command, nil)
	}
}

// apply opens the files that it edits, as VS Code does.
func (e *editor) apply(edit *workspaceEdit) {
	e.t.Helper()
	for uri, edits := range edit.Changes {
		e.edit(uri, edits)
	}
	for _, change := range edit.DocumentChanges {
		if change.Kind == "rename" {
			e.rename(change.OldURI, change.NewURI)
			continue
		}
		uri, version := change.TextDocument.URI, change.TextDocument.Version
		if _, open := e.buffers[uri]; open != (version != nil) || open && *version != e.versions[uri] {
			e.t.Fatalf("the edit of %s names the wrong version", uri)
		}
		e.edit(uri, change.Edits)
	}
}

func (e *editor) edit(uri string, edits []textEdit) {
	e.t.Helper()
	if _, open := e.buffers[uri]; !open {
		e.open(uri)
	}
	src, done := e.buffers[uri], 0
	var out strings.Builder
	for _, edit := range edits {
		out.WriteString(src[done:e.offsetIn(src, edit.Range.Start)] + edit.NewText)
		done = e.offsetIn(src, edit.Range.End)
	}
	e.change(uri, out.String()+src[done:])
}

func (e *editor) renaming(from, to string) object {
	return object{"files": []object{{"oldUri": e.uri(from), "newUri": e.uri(to)}}}
}

func (e *editor) rename(from, to string) {
	e.t.Helper()
	e.must(os.MkdirAll(filepath.Dir(e.pathOf(e.uri(to))), 0o755))
	e.must(os.Rename(e.pathOf(e.uri(from)), e.pathOf(e.uri(to))))
	e.notify("workspace/didRenameFiles", e.renaming(from, to))
}
