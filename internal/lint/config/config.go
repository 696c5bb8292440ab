// Package config holds what a team stores to adopt the linter: settings, suppressions and the baseline.
package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/glob"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// FileName is the name of a settings file.
const FileName = ".aglint.yaml"

const (
	configVersion   = 1
	defaultPolicies = "**/*polic*.py"
)

// Config is the content of one .aglint.yaml, or the defaults.
type Config struct {
	Path     string // "" for the defaults
	Target   *antigravity.Target
	FailOn   lint.Severity
	Ignores  []*Ignore
	Baseline *Baseline

	dir       string
	exclude   []string
	policies  []string // nil for the default
	rules     map[string]lint.Severity
	overrides []override

	ignoresByName map[string][]*Ignore
}

type override struct {
	paths []string
	rules map[string]lint.Severity
}

// Default returns the settings of a file that has no .aglint.yaml.
func Default() *Config {
	return &Config{Target: antigravity.DefaultTarget(), FailOn: lint.Error}
}

// Of returns the settings in a file that Parse has seen, or the defaults if it could not be read.
func Of(f *model.File) *Config {
	if s, ok := f.Content.(*Config); ok {
		return s
	}
	return Default()
}

// Parse reads settings. What is wrong in the file is recorded there and left at its default, so that an editor can go on.
func Parse(f *model.File, env *model.Env) {
	s, root := Default(), f.Tree()
	f.Content, s.Path, s.dir = s, f.Path, f.Dir()
	if version, ok := root.Get("version").Int(); ok && version != configVersion {
		invalid(f, root.Get("version"), fmt.Sprintf("this aglint reads settings of version %d, not %d", configVersion, version))
	}
	if node := root.Get("target-version"); node.IsText() {
		if version, err := antigravity.ParseVersion(node.Text); err != nil {
			invalid(f, node, err.Error())
		} else {
			s.Target.Version = version
		}
	}
	if platforms := strs(root.Get("platforms")); len(platforms) > 0 {
		s.Target.Platforms, s.Target.PlatformsChosen = platforms, true
	}
	s.Target.KnownEvents, s.Target.KnownTools = strs(root.Get("known").Get("events")), strs(root.Get("known").Get("tools"))
	if severity := lint.SeverityNamed(root.Get("fail-on").Str()); severity > lint.Off {
		s.FailOn = severity
	}
	if node := root.Get("baseline"); node.Str() != "" && !env.HasBaseline {
		s.Baseline = baselineAt(f, env.FS, node)
	}
	s.exclude, s.rules = globs(f, root.Get("exclude").Elements()...), severities(root.Get("rules"))
	if node := root.Get("policies"); node.Is(tree.Array) {
		s.policies = append([]string{}, globs(f, node.Items...)...)
	}
	for _, node := range root.Get("overrides").Elements() {
		s.overrides = append(s.overrides, override{globs(f, node.Get("paths").Elements()...), severities(node.Get("rules"))})
	}
	for _, node := range root.Get("ignore").Elements() {
		if ignore := parseIgnore(f, node); ignore != nil {
			s.Ignores = append(s.Ignores, ignore)
		}
	}
	s.ignoresByName = byRarestName(s.Ignores)
}

func baselineAt(f *model.File, files model.FS, node *tree.Node) *Baseline {
	ref := model.Reference{Written: strings.ReplaceAll(node.Text, `\`, "/")}
	ref.Resolve(files, f.Dir())
	_, _ = files.Read(ref.Path) // makes it a dependency; a baseline may be larger than this reads
	baseline, err := ReadBaseline(ref.Path, ref.Written)
	if err != nil {
		fault, help, _ := strings.Cut(err.Error(), "; ")
		f.Invalid = append(f.Invalid, model.Message{Span: node.Inner(), Text: fault, Help: help})
	}
	return baseline
}

func invalid(f *model.File, node *tree.Node, message string) {
	f.Invalid = append(f.Invalid, model.Message{Span: node.Inner(), Text: message})
}

func strs(list *tree.Node) []string {
	var values []string
	for _, node := range list.Elements() {
		values = append(values, node.Str())
	}
	return values
}

func globs(f *model.File, nodes ...*tree.Node) []string {
	var patterns []string
	for _, node := range nodes {
		if !node.IsText() {
			continue
		}
		pattern := strings.Trim(strings.TrimPrefix(node.Text, "./"), "/")
		if err := glob.Validate(pattern); err != nil {
			invalid(f, node, text.Quote(node.Text)+" "+err.Error())
		} else {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

func severities(object *tree.Node) map[string]lint.Severity {
	byRule := map[string]lint.Severity{}
	for _, node := range object.Members() {
		byRule[node.Name()] = lint.SeverityNamed(node.Str())
	}
	return byRule
}

// relative returns the slash-separated path from the settings' folder, or "" if there is none.
func (s *Config) relative(path string) string {
	rel, inside := disk.Inside(s.dir, path)
	if !inside { // settings given with --config may lie anywhere
		rel, _ = filepath.Rel(s.dir, path)
	}
	return filepath.ToSlash(rel)
}

// matches reports whether a pattern names path or a folder above it.
func (s *Config) matches(patterns []string, path string) bool {
	if len(patterns) == 0 {
		return false
	}
	rel := s.relative(path)
	return rel != "" && slices.ContainsFunc(patterns, func(p string) bool { return p == rel || glob.Match(p, rel) || glob.Match(p+"/**", rel) })
}

// Excludes reports whether a file or folder is left unchecked.
func (s *Config) Excludes(path string) bool {
	return path != s.Path && path != s.dir && s.matches(s.exclude, path)
}

// MayHoldPolicy reports whether a walk should look into this Python file.
func (s *Config) MayHoldPolicy(path string) bool {
	if s.policies == nil {
		return strings.Contains(filepath.Base(path), "polic")
	}
	return s.matches(s.policies, path)
}

// Severities are the user's severities for one file, the strongest claim last.
type Severities []map[string]lint.Severity

// SeveritiesFor returns the severities that hold for a file.
func (s *Config) SeveritiesFor(path string) Severities {
	var all Severities
	if len(s.rules) > 0 {
		all = append(all, s.rules)
	}
	for _, o := range s.overrides {
		if s.matches(o.paths, path) {
			all = append(all, o.rules)
		}
	}
	return all
}

// Of returns the user's severity for a rule, or 0.
func (s Severities) Of(rule string) lint.Severity {
	for _, byRule := range slices.Backward(s) {
		if severity := byRule[rule]; severity != 0 {
			return severity
		}
	}
	return 0
}
