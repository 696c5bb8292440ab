// Package doctor finds out why a customization does not load or work on this machine. It gathers the facts into a
// model.Machine, and the rules of the machine family check each file against them.
package doctor

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules"
)

// System is the machine outside the home folder.
type System struct {
	Root      string // what an absolute path starts at, or "" to look at none
	Getenv    func(name string) string
	Installed func(program string) bool
}

// ThisSystem returns the real one.
func ThisSystem() System { return System{Root: "/", Getenv: os.Getenv, Installed: sandbox.Installed} }

// Doctor examines one start folder.
type Doctor struct {
	system  System
	files   model.FS
	paths   loader.Loader
	start   string
	machine model.Machine

	versions []string // each surface, with its version
	logs     []*logFile
	unread   []string // why some logs could not be read
	trust    string   // what the CLI thinks of the start folder, or ""
}

// New looks for Antigravity and reads its logs.
func New(system System, paths loader.Loader, start string) *Doctor {
	d := &Doctor{system: system, files: analysis.Open(session.Options{}).FS(), paths: paths, start: start}
	d.machine = model.Machine{Start: disk.RealPath(start), Installed: system.Installed}
	d.findSurfaces()
	d.readAdminSettings()
	return d
}

// Version returns the version of the CLI that ran last, or 0.
func (d *Doctor) Version() antigravity.Version { return d.machine.Version }

// Examine returns the results of a session that starts in the start folder, with the findings about this machine added.
// A last result may be that of a log. It holds none of the log's text.
func (d *Doctor) Examine(results []*session.Result) []*session.Result {
	d.placeLogLines(results)
	d.checkTrust(results)
	for _, r := range results {
		if r.File.Kind == model.KindHooks && r.Loaded.Active() {
			d.machine.Hooks = append(d.machine.Hooks, r.File.Path)
		}
	}
	examined := make([]*session.Result, len(results))
	for i, r := range results {
		examined[i] = d.runRules(r)
	}
	if d.machine.Log != "" {
		info := model.FileInfo{Path: d.machine.Log, Kind: model.KindMisplaced, Scope: model.Global}
		log := &session.Result{File: &model.File{FileInfo: info}, Config: config.Default(), Loaded: &loader.Outcome{}}
		if i := slices.IndexFunc(results, func(r *session.Result) bool { return r.File.Workspace == d.start }); i >= 0 {
			log.Config = results[i].Config
		}
		if log = d.runRules(log); len(log.Findings) > 0 {
			examined = append(examined, log)
		}
	}
	return examined
}

func (d *Doctor) runRules(r *session.Result) *session.Result {
	pass := &lint.Pass{File: r.File, Env: &model.Env{FS: d.files, Target: r.Target, Home: d.paths.Home}, Loaded: r.Loaded, Machine: &d.machine}
	pass.Findings, pass.Crashes = slices.Concat(r.Findings, r.Known), slices.Clone(r.Crashes)
	severities := r.Config.SeveritiesFor(r.File.Path)
	for _, rule := range rules.All() {
		if rule.Stage == lint.OnMachine && pass.Applies(rule) {
			pass.Run(rule, severities.Of(rule.Name))
		}
	}
	result, comments, ignores := *r, config.Comments(r.File, rules.All()), r.Config.IgnoresFor(r.File.Path)
	findings := slices.DeleteFunc(pass.Findings, func(f lint.Finding) bool {
		return config.Suppress(comments, &f) || len(ignores.Covering(r.File, &f)) > 0
	})
	lint.Sort(findings)
	result.Crashes = pass.Crashes
	result.Findings, result.Known = r.Config.Baseline.Split(r.File, findings)
	return &result
}

// checkTrust compares as the CLI does: exactly, with the folder's links resolved. Evidence: measured on CLI 1.5.14.
func (d *Doctor) checkTrust(results []*session.Result) {
	if !slices.Contains(d.machine.Surfaces, antigravity.CLI) {
		return
	}
	var settings, waiting string
	var trusted []*tree.Node
	for _, r := range results {
		if r.File.Kind == model.KindCLISettings {
			settings, trusted = r.File.Path, r.File.Tree().Get("trustedWorkspaces").Elements()
		} else if r.File.Scope != model.Global && r.Loaded.Active() && len(r.Loaded.Items) > 0 {
			waiting = cmp.Or(waiting, r.File.Path)
		}
	}
	if slices.ContainsFunc(trusted, func(entry *tree.Node) bool {
		path := filepath.Clean(entry.Str()) // no source says whether a last slash, or case on Windows, matters
		return path == d.machine.Start || runtime.GOOS == antigravity.Windows && strings.EqualFold(path, d.machine.Start)
	}) {
		d.trust = "trusted by the CLI"
		return
	}
	if d.trust = "not trusted by the CLI yet; start agy here and answer yes"; waiting != "" {
		d.machine.Untrusted = cmp.Or(settings, waiting)
	}
}
