package analysis

import (
	"slices"
	"sync"

	"github.com/aglint/aglint/analysis/internal/discovery"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules"
)

// runRules runs the rules on an entry's file, and stores the result.
func (w *workspace) runRules(e *entry, loads *loadCache) {
	e.dependsOn.list = e.dependsOn.list[:e.ofParser]
	env := w.envOf(e)
	env.Start = w.globalStart()
	pass := &lint.Pass{File: e.file, Env: env, RunResults: e.runResults, Loaded: e.loaded, Duplicates: w.duplicatesOf(e)}
	pass.Load = func(path string, kind model.Kind) *model.File {
		info := e.FileInfo
		info.Path, info.Real, info.Kind, info.Misplaced = path, path, kind, nil
		return loads.file(w, e, discovery.Found{FileInfo: info, Config: e.Config})
	}
	ignores := e.Config.IgnoresFor(e.Path)
	pass.Ignored = func(f *lint.Finding) bool { return len(ignores.Covering(e.file, f)) > 0 }
	severities := e.Config.SeveritiesFor(e.Path)
	split := len(w.rules)
	for i, rule := range w.rules {
		if rule.Stage == lint.OnSuppressions {
			split = i
			break
		} else if pass.Applies(rule) {
			pass.Run(rule, severities.Of(rule.Name))
		}
	}

	ran := func(name string) bool {
		i := slices.IndexFunc(w.rules[:split], func(r *lint.Rule) bool { return r.Name == name })
		return i >= 0 && pass.Applies(w.rules[i]) && severities.Of(name) != lint.Off
	}
	if pass.Suppressions = suppress(e, pass, ignores, ran); e.Kind == model.KindConfig {
		pass.Suppressions = append(pass.Suppressions, w.unusedIgnores(e.Path)...)
	}
	for _, rule := range w.rules[split:] {
		if pass.Applies(rule) {
			pass.Run(rule, severities.Of(rule.Name))
		}
	}

	if only := w.options.Only; only != nil {
		pass.Findings = slices.DeleteFunc(pass.Findings, func(f lint.Finding) bool { return !slices.Contains(only, f.Rule) })
	}
	lint.Sort(pass.Findings)
	e.result = &session.Result{File: e.file, Config: e.Config, Target: env.Target, Loaded: e.loaded, Crashes: pass.Crashes}
	e.result.Findings, e.result.Known = e.Config.Baseline.Split(e.file, pass.Findings)
	if e.crash != nil {
		e.result.Crashes = append(e.result.Crashes, e.crash)
	}
}

// suppress drops the findings that comments and settings cover, and returns the file's comments.
func suppress(e *entry, pass *lint.Pass, ignores config.FileIgnores, ran func(rule string) bool) []model.Suppression {
	comments := config.Comments(e.file, rules.All())
	if e.ignores = nil; len(comments)+len(ignores) == 0 {
		return nil
	}
	e.ignores = map[*config.Ignore]bool{}
	for _, alike := range ignores {
		for _, ignore := range alike {
			if ran(ignore.Rule) {
				e.ignores[ignore] = false
			}
		}
	}
	pass.Findings = slices.DeleteFunc(pass.Findings, func(f lint.Finding) bool {
		covered := config.Suppress(comments, &f)
		for _, ignore := range ignores.Covering(e.file, &f) {
			e.ignores[ignore], covered = true, true
		}
		return covered
	})
	suppressions := make([]model.Suppression, len(comments))
	for i, c := range comments {
		c.Unused = c.Unused && ran(c.Rule)
		suppressions[i] = c.Suppression
	}
	return suppressions
}

// unusedIgnores returns the entries of a settings file whose rule ran on some file, and matched in none.
func (w *workspace) unusedIgnores(path string) []model.Suppression {
	settings := w.configIn(path)
	if settings.Path != path || len(settings.Ignores) == 0 {
		return nil
	}
	matched := map[*config.Ignore]bool{}
	for _, e := range w.entries {
		for ignore, used := range e.ignores {
			matched[ignore] = matched[ignore] || used
		}
	}
	var unused []model.Suppression
	for _, ignore := range settings.Ignores {
		if used, applied := matched[ignore]; applied && !used {
			s := ignore.Suppression
			s.Unused = true
			unused = append(unused, s)
		}
	}
	return unused
}

// loadCache keeps the files that entries asked for during one round, since many may ask for the same one.
type loadCache struct{ files sync.Map }

// file returns nil for a file that cannot be read. It makes the file's dependencies those of the entry too.
func (c *loadCache) file(w *workspace, by *entry, wanted discovery.Found) *model.File {
	once, _ := c.files.LoadOrStore(wanted, sync.OnceValues(func() (*model.File, []dependency) {
		var d dependencies
		f := w.parseAlone(wanted.FileInfo, w.env(wanted.Config, w.view.recording(&d)))
		return f, d.list
	}))
	f, dependsOn := once.(func() (*model.File, []dependency))()
	if by.dependsOn.add(dependsOn...); f.ReadError != nil {
		return nil
	}
	return f
}
