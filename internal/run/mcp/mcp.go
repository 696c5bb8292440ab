// Package mcp starts local MCP servers in the sandbox as Antigravity starts them, and asks each for its tools.
// It calls no tool, and contacts no remote server.
package mcp

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Patience is how long a server is usually waited for. Antigravity waits far longer.
const Patience = 15 * time.Second

// Options says how servers are started.
type Options struct {
	Start     string // the folder that the session starts in
	Patience  time.Duration
	NoSandbox bool
}

// server is one that is being checked.
type server struct {
	*model.ServerRun
	Options
	file *model.File
}

// StartAll returns a run for each server that may load. With no sandbox, the error is a *sandbox.UnavailableError.
func StartAll(ctx context.Context, results []*session.Result, options Options) (runs []*model.ServerRun, _ error) {
	const atOnce = 4
	var all errgroup.Group
	all.SetLimit(atOnce)
	for _, r := range results {
		if r.File.Servers() == nil {
			continue
		}
		for i, one := range r.File.Servers().List {
			item := r.Loaded.Items[i]
			if !item.Active() {
				continue
			}
			s := server{&model.ServerRun{Server: one, Name: item.Name}, options, r.File}
			if runs = append(runs, s.ServerRun); item.By != "" && item.By != r.Loaded.By || !canStart(one) {
				continue // another has its name, or it has a finding already
			}
			all.Go(func() error { return s.check(ctx) })
		}
	}
	return runs, all.Wait()
}

// canStart is false for a remote server, and for one whose program or script is known to be missing.
func canStart(s *model.Server) bool {
	if len(s.Words) == 0 || s.IsLine {
		return false
	}
	for _, script := range s.Scripts {
		if _, err := os.Stat(script.Written); filepath.IsAbs(script.Written) && disk.IsAbsent(err) {
			return false
		}
	}
	program := s.Words[0].Text
	isRelative := strings.ContainsAny(program, `/\`) && !filepath.IsAbs(program)
	return isRelative || strings.Contains(program, "${") || s.Node.Get("env").Get("PATH") != nil || sandbox.Installed(program)
}

func (s server) isGlobal() bool { return s.file.Scope == model.Global }

// workspace is also where it starts, unless it is a plugin's or has a "cwd". Where a global one starts is not known.
func (s server) workspace() string {
	if s.isGlobal() {
		return s.Start
	}
	return s.file.Workspace
}

func (s server) dir() string {
	cwd := filepath.FromSlash(s.Server.Node.Get("cwd").Str())
	if s.file.Plugin != "" {
		cwd = strings.ReplaceAll(cwd, "${"+antigravity.PluginRoot+"}", s.file.Plugin)
	}
	return disk.Abs(cmp.Or(s.file.Plugin, s.workspace()), cwd)
}

// scripts returns the files that it runs, where their place is known.
func (s server) scripts() (paths []string) {
	for _, script := range s.Server.Scripts {
		if path := cmp.Or(script.Path, filepath.Clean(script.Written)); filepath.IsAbs(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// sandboxOptions shows a global server its own files. A workspace's file must not choose what a sandbox shows.
func (s server) sandboxOptions() sandbox.Options {
	options := sandbox.Options{Workspace: s.workspace(), NoSandbox: s.NoSandbox}
	if !s.isGlobal() {
		return options
	}
	if program := s.Server.Words[0].Text; filepath.IsAbs(program) {
		options.Programs = []string{program}
	}
	folders := []string{s.dir(), cmp.Or(s.file.Plugin, s.dir())}
	for _, script := range s.scripts() {
		project := filepath.Dir(script)
		if slices.Contains([]string{"dist", "build", "src", "bin", "lib"}, filepath.Base(project)) {
			folders = append(folders, filepath.Dir(project)) // which holds its packages
		}
		folders = append(folders, script, project)
	}
	options.ReadOnly = slices.DeleteFunc(folders, func(path string) bool { return disk.Contains(s.workspace(), path) })
	return options
}

func (s server) check(ctx context.Context) error {
	if len(s.Server.Node.Get("variables").Elements()) > 0 && s.file.Plugin != "" {
		s.State, s.Said = model.Unchecked, "it needs the variables that you give its plugin"
		return nil
	}
	if info, err := os.Stat(s.dir()); err != nil || !info.IsDir() {
		s.State, s.Said = model.Unchecked, `it is not known where its "cwd" leads`
		if filepath.IsAbs(s.Server.Node.Get("cwd").Str()) || s.file.Plugin != "" && !strings.Contains(s.dir(), "${") {
			s.State, s.Ending, s.Said = model.Ended, `has a "cwd" that is no folder, so it ends`, ""
		}
		return nil
	}
	box, err := sandbox.New(ctx, s.sandboxOptions())
	if err != nil {
		return err
	}
	defer box.Close()
	if hidden := s.hiddenFrom(box); hidden != "" {
		s.State, s.Said = model.Unchecked, "it needs "+text.Quote(hidden)+", which is outside the sandbox"
		return nil
	}
	answered, err := s.try(ctx, box, true)
	if err != nil || answered || !slices.Contains([]model.ServerState{model.Ended, model.Silent, model.TimedOut}, s.State) {
		return err
	}
	again := server{&model.ServerRun{Server: s.Server, Name: s.Name}, s.Options, s.file}
	again.Patience /= 3
	if _, err = again.try(ctx, box, false); again.State == model.Answered {
		again.FailsDiscover = true
		*s.ServerRun = *again.ServerRun
	}
	return err
}

// hiddenFrom returns a path that the server needs and the sandbox does not show, or "".
func (s server) hiddenFrom(box *sandbox.Runner) string {
	// Of a folder that holds a credential file, the sandbox shows only the other entries.
	entries, _ := disk.List(s.dir())
	if !box.Shows(s.dir()) && !slices.ContainsFunc(entries, func(e disk.Entry) bool { return box.Shows(filepath.Join(s.dir(), e.Name)) }) {
		return s.dir()
	}
	needed := s.scripts()
	if program := s.Server.Words[0].Text; filepath.IsAbs(program) {
		needed = append(needed, program)
	}
	if i := slices.IndexFunc(needed, func(path string) bool { return !box.Shows(path) }); i >= 0 {
		return needed[i]
	}
	return ""
}

// command expands what Antigravity does: a plugin's two folders, in the arguments and the environment.
func (s server) command(ctx context.Context, view *sandbox.Session) (c sandbox.Command, err error) {
	c, expand := sandbox.Command{Args: s.Server.Argv(), Dir: s.dir(), Timeout: s.Patience}, strings.NewReplacer()
	if s.file.Plugin != "" {
		root, data := view.Path(s.file.Plugin), filepath.Join(view.Home, "plugin-data")
		expand = strings.NewReplacer("${"+antigravity.PluginRoot+"}", root, "${"+antigravity.PluginData+"}", data)
		c.Env = []string{antigravity.PluginRoot + "=" + root, antigravity.PluginData + "=" + data}
		err = view.WriteFile(ctx, filepath.Join(data, ".keep"), nil)
	}
	c.Env = append(c.Env, "npm_config_offline=true", "UV_OFFLINE=1") // or they retry until the timeout
	for i := 1; i < len(c.Args); i++ {
		c.Args[i] = expand.Replace(c.Args[i])
	}
	for _, variable := range s.Server.Node.Get("env").Members() {
		c.Env = append(c.Env, variable.Name()+"="+expand.Replace(variable.Str()))
	}
	if own := s.ownTimeout(); own > 0 {
		c.Timeout = min(c.Timeout, own)
	}
	return c, err
}

// ownTimeout is the server's "timeoutSeconds", which also limits the handshake, or 0.
func (s server) ownTimeout() time.Duration {
	if node := s.Server.Node.Get("timeoutSeconds"); node != nil {
		if seconds, err := strconv.ParseInt(node.Text, 10, 32); err == nil {
			return max(time.Duration(seconds), 0) * time.Second
		}
	}
	return 0
}
