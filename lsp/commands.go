package lsp

import (
	"path/filepath"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/scaffold"
	"github.com/aglint/aglint/internal/model"
)

// The names of commands are permanent. docs/editors.md has their arguments.
const (
	runChecksCommand      = "aglint.runChecks"
	runCasesCommand       = "aglint.runCases"
	tryCallCommand        = "aglint.tryCall"
	showProbesCommand     = "aglint.showProbes"
	saveCaseCommand       = "aglint.saveCase"
	explainCommand        = "aglint.explain"
	createScriptCommand   = "aglint.createScript"
	createFileCommand     = "aglint.createFile"
	makeExecutableCommand = "aglint.makeExecutable"
	moveCommand           = "aglint.move"
	moveSidecarCommand    = "aglint.moveSidecar"
	suppressCommand       = "aglint.suppress"
	turnOffCommand        = "aglint.turnOff"
	fixCommand            = "aglint.fix"
	applyActionCommand    = "aglint.applyAction"
	selectCommand         = "aglint.select"
)

type commandParams = protocol.ExecuteCommandParams

func (s *server) commands() map[string]func(*commandParams) (any, error) {
	plain := func(do func(*commandParams) error) func(*commandParams) (any, error) {
		return func(params *commandParams) (any, error) { return nil, do(params) }
	}
	remedy := func(kind lint.ActionKind) func(*commandParams) (any, error) {
		return plain(func(params *commandParams) error { return s.applyRemedy(params, kind) })
	}
	return map[string]func(*commandParams) (any, error){
		runChecksCommand:      plain(s.runChecks),
		runCasesCommand:       s.runCases,
		tryCallCommand:        s.tryCall,
		showProbesCommand:     s.showProbes,
		saveCaseCommand:       plain(s.saveCase),
		explainCommand:        s.explain,
		createScriptCommand:   remedy(lint.CreateScript),
		createFileCommand:     plain(s.createFile),
		makeExecutableCommand: remedy(lint.MakeExecutable),
		moveCommand:           remedy(lint.Move),
		moveSidecarCommand:    plain(s.moveSidecar),
		suppressCommand:       plain(s.suppress),
		turnOffCommand:        plain(s.turnOff),
		fixCommand:            plain(s.fixMany),
		applyActionCommand:    plain(s.applyAction),
		selectCommand:         plain(s.selectRange),
		"aglint.new":          plain(s.create),
		"aglint.showLoaded":   s.showLoaded,
		"aglint.askTrust":     s.askTrust,
		"aglint.revokeTrust":  plain(s.revokeTrust),
	}
}

var errGone = refusal("that finding is gone, so nothing was changed")

func command(title, name string, arguments ...any) protocol.Command {
	c := protocol.Command{Title: text.Printable(title), Command: name}
	for _, argument := range arguments {
		c.Arguments = append(c.Arguments, encode(argument))
	}
	return c
}

func readArguments(params *protocol.ExecuteCommandParams, into ...any) error {
	if len(params.Arguments) != len(into) {
		return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes %s, not %d", params.Command, text.Count(len(into), "argument"), len(params.Arguments))
	}
	for i, argument := range params.Arguments {
		if err := decode(argument, into[i]); err != nil {
			return err
		}
	}
	return nil
}

// readOptional is readArguments for a command whose last arguments may be left out.
func readOptional(params *commandParams, required int, into ...any) error {
	return readArguments(params, into[:min(max(required, len(params.Arguments)), len(into))]...)
}

func (s *server) executeCommand(params *commandParams) (any, error) {
	if do := s.commands()[params.Command]; do != nil {
		return do(params)
	}
	return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "aglsp has no command %q", params.Command)
}

// rootFor returns the workspace root that a command is about: that of a file or folder, or else of the first folder.
func (s *server) rootFor(place uri.URI) (string, error) {
	path, ok := pathOf(place)
	if r := s.session.Result(path); ok && r != nil && r.File.Scope != model.Global {
		return r.File.Workspace, nil
	}
	if !ok || !slices.ContainsFunc(s.folders, func(f folder) bool { return disk.Contains(f.path, path) }) {
		if len(s.folders) == 0 {
			return "", refusal("open a folder first")
		}
		path = s.folders[0].path
	}
	files := s.session.FS()
	if !files.Stat(path).IsDir() {
		path = filepath.Dir(path)
	}
	root := scaffold.WorkspaceOf(files, path)
	for _, f := range s.folders { // outside a repository, the search stops at once
		if disk.Contains(f.path, root) && !files.Stat(scaffold.CustomizationFolder(files, root)).IsDir() {
			return f.path, nil
		}
	}
	return root, nil
}

func (s *server) open(path string) { s.showDocument(s.uriOf(path), nil) }

func (s *server) showDocument(document uri.URI, selection *protocol.Range) {
	if s.client.showsDocuments {
		params := &protocol.ShowDocumentParams{URI: document, TakeFocus: new(true), Selection: selection}
		s.conn.call(protocol.MethodWindowShowDocument, params, nil)
	}
}

// selectRange follows an edit that leaves something for the user to fill in.
func (s *server) selectRange(params *commandParams) error {
	var file uri.URI
	var at protocol.Range
	err := readArguments(params, &file, &at)
	if path, ok := pathOf(file); err == nil && ok {
		s.showDocument(s.uriOf(path), &at) // decoding has respelt the drive
	}
	return err
}
