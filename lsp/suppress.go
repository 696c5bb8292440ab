package lsp

import (
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/ide"
	"github.com/aglint/aglint/internal/lint"
)

// suppression hides one finding, with a comment or an entry in the settings.
func (s *server) suppression(v view, f *lint.Finding) []action {
	change, ok := ide.Suppress(v.File, v.Config, s.session.FS(), f)
	switch {
	case !ok:
		return nil
	case change.IsComment:
		return []action{s.changeAction("Suppress "+f.Rule+" for this line", change)}
	}
	title := "Suppress " + f.Rule + " in " + disk.Display(v.File.Workspace, change.Path)
	return s.settingsAction(v, change, commandAction(title, suppressCommand, s.uriOf(v.File.Path), f.Rule, v.rangeOf(f.Span)))
}

func (s *server) turnOffActions(v view, f *lint.Finding) (actions []action) {
	for i, where := range []string{"this file", "this workspace"} {
		if change, ok := ide.TurnOff(v.File, v.Config, s.session.FS(), f.Rule, i == 1); ok {
			title := "Turn off " + f.Rule + " for " + where
			actions = append(actions, s.settingsAction(v, change, commandAction(title, turnOffCommand, s.uriOf(v.File.Path), f.Rule, i == 1))...)
		}
	}
	return actions
}

// settingsAction is an edit where the settings are open, and else the command that saves them.
func (s *server) settingsAction(v view, change ide.Change, saving action) []action {
	switch {
	case s.documents[change.Path] != nil:
		return []action{s.changeAction(saving.title, change)}
	case s.writableRoot(v.File, change.Path) == "":
		return nil
	}
	return []action{saving}
}

func (s *server) suppress(params *commandParams) error {
	var file uri.URI
	var rule string
	var at protocol.Range
	if err := readArguments(params, &file, &rule, &at); err != nil {
		return err
	}
	v, ok := s.view(file)
	for i := 0; ok && i < len(v.Findings); i++ {
		if f := &v.Findings[i]; f.Rule == rule && v.rangeOf(f.Span) == at {
			change, ok := ide.Suppress(v.File, v.Config, s.session.FS(), f)
			return s.saveSettings(v, change, ok)
		}
	}
	return errGone
}

func (s *server) turnOff(params *commandParams) error {
	var file uri.URI
	var rule string
	var everywhere bool
	if err := readArguments(params, &file, &rule, &everywhere); err != nil {
		return err
	}
	v, ok := s.view(file)
	if !ok || !slices.ContainsFunc(v.Findings, func(f lint.Finding) bool { return f.Rule == rule }) {
		return errGone
	}
	change, ok := ide.TurnOff(v.File, v.Config, s.session.FS(), rule, everywhere)
	return s.saveSettings(v, change, ok)
}

func (s *server) saveSettings(v view, change ide.Change, possible bool) error {
	root := s.writableRoot(v.File, change.Path)
	if !possible || root == "" || change.IsComment || s.documents[change.Path] != nil {
		return refusal("the settings have changed meanwhile; ask for the action again")
	}
	written := disk.Change{Path: change.Path, New: change.BOM + change.After()}
	if s.session.FS().Stat(change.Path).Exists() {
		written.Old = new(change.BOM + change.Before)
	}
	if err := s.write(root, written); err != nil {
		return err
	}
	s.showDocument(s.uriOf(change.Path), new(s.mapper(change.Path, change.After()).rangeOf(change.Selection())))
	return nil
}
