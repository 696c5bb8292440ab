// Package mcp parses mcp_config.json.
package mcp

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/parse/program"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

var transports = []string{"serverUrl", "url", "command"}

// Parse builds the model of an mcp_config.json.
func Parse(f *model.File, env *model.Env) {
	root, servers := f.Tree(), &model.Servers{}
	f.Content = servers
	f.DropCommentKeys()
	byNode := map[*tree.Node]*model.Server{}
	for _, node := range root.Get("mcpServers").Members() {
		if node.Is(tree.Object) {
			byNode[node] = parseServer(f, env, node)
			servers.List = append(servers.List, byNode[node])
		}
	}
	findCredentials(f, root, nil, byNode)
	if f.Doc.Broken() { // a syntax error quotes text that is in no node, such as an unquoted password
		f.Secrets = append(f.Secrets, text.Secrets(f.Text)...)
	}
	if root.Get("mcpServers") == nil {
		servers.Unwrapped = slices.DeleteFunc(slices.Clone(root.Members()), func(m *tree.Node) bool { return !isServer(m) })
	}
	kept := f.SchemaErrors[:0]
	for _, p := range f.SchemaErrors {
		if weigh(&p, servers, byNode[p.Node.Parent]) {
			kept = append(kept, p)
		}
	}
	f.SchemaErrors = kept
}

func isServer(n *tree.Node) bool {
	return n.Get("httpUrl").IsText() || slices.ContainsFunc(transports, func(key string) bool { return n.Get(key).IsText() })
}

func given(n *tree.Node) *tree.Node {
	if strings.TrimSpace(n.Str()) == "" {
		return nil
	}
	return n
}

func parseServer(f *model.File, env *model.Env, node *tree.Node) *model.Server {
	s := &model.Server{Node: node, URL: cmp.Or(given(node.Get("serverUrl")), given(node.Get("url"))), Disabled: node.Get("disabled").True()}
	if command := given(node.Get("command")); command != nil && s.URL == nil {
		s.Words = append([]*tree.Node{command}, node.Get("args").Elements()...)
		program.Resolve(&s.Program, f, env, foldersOf(f, node.Get("cwd").Str()))
	}
	return s
}

// foldersOf knows the working folder only in a plugin, or from an absolute cwd.
func foldersOf(f *model.File, cwd string) program.Folders {
	folders := program.Folders{Start: f.Plugin, Plugin: f.Plugin}
	if f.Plugin == "" && f.Scope == model.Workspace {
		folders.Start, folders.Guessed = f.Workspace, true
	}
	if rest, ok := strings.CutPrefix(cwd, "${"+antigravity.PluginRoot+"}"); ok && f.Plugin != "" {
		cwd = "." + rest
	}
	switch {
	case strings.ContainsAny(cwd, `$~%:\`) && !filepath.IsAbs(cwd):
		folders.Start = ""
	case filepath.IsAbs(cwd):
		folders.Start, folders.Guessed = filepath.Clean(cwd), false
	case folders.Start != "":
		folders.Start = filepath.Join(folders.Start, filepath.FromSlash(cwd))
	}
	return folders
}

// weigh sets a problem's consequence by what else the file has, and reports whether it is still worth a finding.
// server is the one that the problem's node is a member of, if any.
func weigh(p *tree.SchemaError, servers *model.Servers, server *model.Server) bool {
	name := p.Node.Name()
	if p.Kind == tree.UnknownKey && p.Node.Parent.Parent == nil {
		if p.Suggestion == "mcpServers" && !strings.EqualFold(name, p.Suggestion) && len(p.Node.Items) > 0 {
			p.Consequence = antigravity.ServersNotFound
		}
		return len(servers.Unwrapped) == 0 || !isServer(p.Node)
	}
	if server == nil {
		// A comment among the servers is skipped like a malformed server, as its author wants.
		return p.Kind != tree.WrongType || p.Schema != antigravity.MCPServer || !model.IsCommentKey(name)
	}
	weighInServer(p, server)
	return p.Kind != tree.UnknownKey || name != "enabled" // mcp-field-ignored knows what its value means
}

func weighInServer(p *tree.SchemaError, server *model.Server) {
	switch name, hasTransport := p.Node.Name(), server.URL != nil || len(server.Words) > 0; {
	case p.Kind == tree.WrongType && slices.Contains(transports, name):
		server.Explained = true
	case p.Kind == tree.RepeatedKey && slices.Contains([]string{"env", "headers", "oauth"}, name):
		p.Consequence = tree.Consequence{Level: tree.Note, Text: "Antigravity merges the two, unlike other tools"}
	case p.Kind != tree.UnknownKey:
	case hasTransport && (name == "httpUrl" || slices.Contains(transports, p.Suggestion)):
		p.Suggestion, p.Consequence.Level, p.Help = "", tree.Note, "remove it, unless another tool reads this file"
	case slices.Contains(transports, p.Suggestion):
		if server.Explained = true; !strings.EqualFold(name, p.Suggestion) { // Go's decoder may ignore case
			p.Consequence = antigravity.ServerWithoutTransport
		}
	}
}
