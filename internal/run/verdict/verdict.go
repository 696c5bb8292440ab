// Package verdict puts a tool call to the hooks, in the sandbox, and then to the permission rules and the mode,
// and says whether Antigravity would run it, ask about it or refuse it. It does the same for a whole recorded run.
package verdict

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// NewPolicy returns the policy of a new install: no rules, and the default mode.
func NewPolicy(target *antigravity.Target, workspace, home string) *permission.Policy {
	return &permission.Policy{System: permission.SystemOf(target), Folders: permission.Folders{Workspace: workspace, Home: home, Temp: os.TempDir()}}
}

// ReadUserSettings adds the user's own rules and mode, which are among the results if they were asked for.
// It reports whether there were any.
func ReadUserSettings(policy *permission.Policy, results []*session.Result) (found bool) {
	for _, r := range results {
		for _, settings := range permission.SettingsFiles {
			if r.File.Kind == settings.Kind && r.File.Path == filepath.Join(policy.Home, settings.Path) {
				policy.Read(r.File)
				found = true
			}
		}
		if servers := r.File.Servers(); servers != nil && r.File.Scope != model.NotInstalled {
			for _, server := range servers.List {
				name := server.Node.Name()
				if r.File.Plugin != "" {
					name = filepath.Base(r.File.Plugin) + "_" + name
				}
				policy.Servers = append(policy.Servers, name)
			}
		}
	}
	return found
}

// Of gives the verdict on a PreToolUse input, from the runs of the hooks that fired for it. view holds the folders
// that those hooks saw, and is zero if none ran.
func Of(policy *permission.Policy, in contract.Input, runs []*contract.Run, view sandbox.Paths) permission.Verdict {
	var answers []permission.Answer
	call, readable := in.ToolCall()
	assumes := filledIn(in, call)
	args := map[string]any{}
	maps.Copy(args, call.Args)
	for _, run := range runs {
		answer := permission.Answer{
			Place: permission.Place{File: run.Handler.File, Node: run.Handler.Command}, Hook: run.Handler.Hook.Name,
			Decision: run.Reply.Decision, Reason: run.Reply.Reason, NamesGrants: run.Reply.NamesGrants, Broken: run.Broken(),
		}
		if run.Blocked() {
			answer.Unchecked = run.BlockedBy.Cause
		} else if run.BlockedBy != nil {
			assumes = append(assumes, "the hook "+text.Quote(answer.Hook)+" answers as it did here, though "+run.BlockedBy.Cause)
		}
		answers = append(answers, answer)
		maps.Copy(args, run.Reply.Overwrite)
	}
	folders := realFolders(policy, view)
	for name, value := range args {
		if s, ok := value.(string); ok {
			args[name] = folders.Replace(s)
		}
	}
	v := policy.Decide(permission.Call{Tool: call.Tool, Args: args}, answers)
	if !readable && (v.Outcome != permission.Refused || v.By != permission.ByHook) {
		v = permission.Verdict{Outcome: permission.Unknown, By: permission.ByPermission, Reason: "the payload holds no tool call to check"}
	}
	v.Assumes = slices.Concat(v.Assumes, assumes)
	return v
}

// filledIn names the arguments that rules are tried on, if the input left them out and they got typical values.
func filledIn(in contract.Input, call contract.Call) (assumes []string) {
	tool := antigravity.ToolNamed(call.Tool)
	if tool == nil || in.Stdin != nil || in.Payload["toolCall"] != nil {
		return nil
	}
	for _, name := range []string{tool.Arg(antigravity.CommandArg), tool.Arg(antigravity.PathArg), tool.Arg(antigravity.URLArg), "ServerName", "ToolName"} {
		if typical, ok := call.Args[name].(string); ok && in.Args[name] == nil {
			assumes = append(assumes, name+" is "+text.Quote(typical)+", since it was not given")
		}
	}
	return assumes
}

// realFolders replaces the sandbox's folders, and the names that stand for them, by those that the rules know.
func realFolders(policy *permission.Policy, view sandbox.Paths) *strings.Replacer {
	artifacts := filepath.Join(policy.Home, ".gemini", "antigravity-cli", "brain", "conversation")
	pairs := []string{"${artifacts}", artifacts, "${workspace}", policy.Workspace, "${home}", policy.Home}
	if view.Workspace != "" {
		pairs = append(pairs, view.Artifacts, artifacts, view.Workspace, policy.Workspace, view.Home, policy.Home)
	}
	return strings.NewReplacer(pairs...)
}
