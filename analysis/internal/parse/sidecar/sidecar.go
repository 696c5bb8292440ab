// Package sidecar parses sidecar.json.
package sidecar

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/parse/program"
	"github.com/aglint/aglint/analysis/internal/syntax/cron"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Parse builds the model of a sidecar.json.
func Parse(f *model.File, env *model.Env) {
	root := f.Tree()
	f.DropCommentKeys()
	s := &model.Sidecar{Name: filepath.Base(f.Dir()), Env: map[string]string{}, Arguments: root.Get("arguments").Elements()}
	if f.Content, s.ID = s, s.Name; f.Plugin != "" {
		s.ID = filepath.Base(f.Plugin) + "/" + s.Name
	}
	for _, variable := range root.Get("env").Members() {
		s.Env[variable.Name()] = variable.Text
	}
	permissions := cmp.Or(root.Get("agent_permissions"), root.Get("agentPermissions"))
	s.WorkspaceURIs = cmp.Or(permissions.Get("workspace_uris"), permissions.Get("workspaceUris")).Elements()
	s.Grants = cmp.Or(permissions.Get("access_grants"), permissions.Get("accessGrants"))

	explainArguments(f)

	args := root.Get("args").Elements()
	switch command := root.Get("command"); {
	case root.Get("builtin").Str() == "schedule":
		if len(args) > 0 && args[0].Is(tree.String) {
			s.Schedule, s.Words = cron.Parse(args[0]), args[1:]
		}
	case strings.TrimSpace(command.Str()) != "":
		s.Words = append([]*tree.Node{command}, args...)
	}
	program.Resolve(&s.Program, f, env, program.Folders{Start: f.Dir()})
	if len(s.Words) > 0 && strings.TrimSuffix(filepath.Base(s.Words[0].Text), ".exe") == "agentapi" {
		s.Agent = agentCall(s.Words[1:])
	}
}

// explainArguments gives one problem for a command's arguments that were put under "arguments".
func explainArguments(f *model.File) {
	list := f.Tree().Get("arguments")
	items := list.Elements()
	if list.Strings() == nil || f.Tree().Get("args") != nil {
		return
	}
	f.SchemaErrors = slices.DeleteFunc(f.SchemaErrors, func(p tree.SchemaError) bool { return p.Node.Parent == list && p.Node != items[0] })
	for i := range f.SchemaErrors {
		if p := &f.SchemaErrors[i]; p.Node == items[0] {
			p.Help = `"arguments" declares values that the user fills in; a program's own go in "args"`
		}
	}
}

func agentCall(words []*tree.Node) *model.AgentCall {
	call := &model.AgentCall{}
	if len(words) == 0 {
		return call
	}
	call.Subcommand = words[0]
	known := slices.IndexFunc(antigravity.AgentCommands, func(c antigravity.AgentCommand) bool { return c.Name == words[0].Text })
	if known < 0 {
		return call
	}
	call.Command = &antigravity.AgentCommands[known]
	for i := 1; i < len(words); i++ {
		word := words[i]
		if word.Text == "--" {
			call.Operands = append(call.Operands, words[i+1:]...)
			break
		}
		if !strings.HasPrefix(word.Text, "-") || word.Text == "-" {
			call.Operands = append(call.Operands, word)
			continue
		}
		name, _, hasValue := strings.Cut(word.Text, "=")
		flag := model.AgentFlag{Node: word, Name: strings.TrimLeft(name, "-")}
		if hasValue {
			flag.Value, flag.ValueAt = word, len(name)+1
		} else if slices.Contains(call.Command.Flags, flag.Name) && i+1 < len(words) && words[i+1].Text != "--" {
			i++
			flag.Value = words[i]
		}
		call.Flags = append(call.Flags, flag)
	}
	return call
}
