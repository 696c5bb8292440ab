package analysis

import (
	"context"
	"errors"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint/session"
)

const (
	linkTo      = "-> " // opens a version that is a symbolic link
	runsDone    = `{"a": {"Stop": [{"command": "./hooks/done.sh"}]}}`
	agentTest   = "# Agent Test: Login\n\n## Pass Criteria\n\n- It works.\n"
	suiteOfA    = `{"nightly": [{"id": "a", "case": "tests/agent/a.md"}]}`
	kitManifest = `{"name": "kit"}`
)

// versions are what each file of a small, tangled home folder can be. The workspace is work/.
var versions = func() map[string][]string {
	all := map[string][]string{
		"work/.agents/hooks.json":                          {typoHooks, runsDone, `{"a": {"Stop": [{"command": "sh ../out/built.sh"}]}}`, linkTo + "../hooks.json"},
		"work/.agents/hooks":                               {linkTo + "../tools"},
		"work/.agents/hooks/done.sh":                       {"#!/bin/sh\n", "#!/bin/sh\r\n", linkTo + "../../tools/done.sh", linkTo + "done.sh"},
		"work/tools/done.sh":                               {"#!/bin/sh\n", "#!/bin/sh\necho done\n", linkTo + "../../team/done.sh"},
		"team/done.sh":                                     {"#!/bin/sh\n", "echo\n"},
		"work/.agents/skills/a/SKILL.md":                   {skillNamed("a", "Run `scripts/run.sh`.\n"), skillNamed("b", ""), linkTo + "../../../team/d/SKILL.md"},
		"work/.agents/skills/a/references/dates.md":        {"See [it](zones.md).\n", "No link.\n"},
		"work/.agents/skills/a/references/zones.md":        {"See [it](../SKILL.md).\n"},
		"work/.agents/skills/a/scripts/run.sh":             {"#!/bin/sh\n"},
		"work/.agents/skills/a/scripts/ruin.sh":            {"#!/bin/sh\n"},
		"work/.agents/skills/b/SKILL.md":                   {skillNamed("b", "See [it](../a/SKILL.md).\n"), "no frontmatter"},
		"work/.agents/skills/e":                            {linkTo + "../../../team/e", linkTo + "../../team/d", linkTo + ".."},
		"team/e/SKILL.md":                                  {skillNamed("e", "See [it](notes.md).\n"), skillNamed("go", "")},
		"team/e/notes.md":                                  {"", "See [it](references/gone.md).\n"},
		"work/.agents/skills/group/c/SKILL.md":             {skillNamed("c", ""), skillNamed("a", "")},
		"work/.agents/skills/loose.md":                     {skillNamed("loose", ""), "# Notes\n"},
		"work/.agents/skills.json":                         {`{"entries": [{"path": ".agents/skills/group"}]}`, `{"entries": [{"path": "team"}]}`, `{"entries": [{"path": ".agents/skills", "exclude": ["a"]}]}`},
		"work/.agents/workflows/a.md":                      {"---\ndescription: One\n---\n1. Go.\n"},
		"work/.agents/workflows/go.md":                     {"---\ndescription: Two\n---\n1. Go.\n"},
		"work/.agents/rules/units.md":                      {"---\ntrigger: always_on\n---\n@[more](../../AGENTS.md)\n"},
		"work/.agents/agents/helper.md":                    {"---\nname: helper\ndescription: Helps.\nskills: [../../team/d]\n---\nHelp.\n"},
		"work/.agents/plugins/kit/plugin.json":             {`{"name": "kit", "version": "1.0.0"}`, `{"name": 1}`},
		"work/.agents/plugins/kit/rules/units.md":          {"No trigger.\n"},
		"work/.agents/plugins/kit/skills/x/a.txt":          {""},
		"work/.agents/plugins/kit/mcp_config.json":         {`{"mcpServers": {"a": {"command": "a", "env": {"API_KEY": "Zq81mmTT0a9b7c6d5e4f"}}}}`},
		"work/team/d/SKILL.md":                             {skillNamed("a", "")},
		"work/hooks.json":                                  {typoHooks, `{"a": {"Stop": []}}`, "{}"},
		"work/kit/plugin.json":                             {kitManifest, `{"name": "kit", "main": "index.js"}`},
		"work/kit/skills/k/SKILL.md":                       {skillNamed("k", "")},
		"work/kit/hooks.json":                              {"{}", runsDone},
		"work/tests/agent/agent-test-suites.json":          {suiteOfA},
		"work/tests/agent/a.md":                            {agentTest, "# Notes\n"},
		"work/tests/agent/b.md":                            {agentTest, "# Notes\n"},
		"work/a.agtest.yaml":                               {"version: 1\ncases:\n  - {name: stops, event: Stop, hook: a}\n"},
		"work/.gemini/config.json":                         {`{"personal_customization_dir": "team"}`},
		"work/.git/info/exclude":                           {"out/\n", "kit/\n"},
		"work/.gitignore":                                  {"out/\n", "team/\nmcp_config.json\n"},
		"work/.aglint.yaml":                                {"exclude: [team]\n", "ignore: [{rule: hook-event-unknown, path: .agents/hooks.json, reason: new}]\n", "rules: {file-misplaced: note}\n"},
		".gemini/config/hooks.json":                        {runsDone, `{"a": {"enabled": false}}`},
		".gemini/config/config.json":                       {`{"sidecars": {"a": {"enabled": true}}}`, `{"plugins": {"kit": {"enabled": false}}}`},
		".gemini/config/sidecars/a/sidecar.json":           {`{"command": "./run.sh"}`},
		".gemini/antigravity-cli/settings.json":            {`{"permissions": {"allow": ["mcp(a/*)"]}}`, `{"agentMode": ""}`},
		".gemini/config/projects/default-cli-project.json": {`{"permissionGrants": {"permissionGrants": {"deny": ["mcp(*)"], "allow": ["read_file(src)"]}}}`},
		".gemini/config/mcp_config.json":                   {`{"mcpServers": {"a": {"command": "a"}}}`, `{"mcpServers": {"a": {"command": "b"}}}`},
		"work/.agents/mcp_config.json":                     {`{"mcpServers": {"a": {"command": "a"}}}`},
		"work/.agents/plugins/kit/auth.json":               {`{"providers": {"a": {"type": "oauth2"}}}`},
		"work/marketplace.json":                            {`{"plugins": [{"source": "./a"}]}`, `{"owner": {}}`},
	}
	for _, f := range brokenFiles {
		all[f.name] = append(all[f.name], f.content)
	}
	return all
}()

// editor changes a home folder, and tells a session only what the watches that it asked for would report.
type editor struct {
	rapid.TB
	home      string
	session   session.Session
	buffers   map[string]string
	published map[string]string
	watched   sync.Map
}

func (e *editor) path(name string) string { return filepath.Join(e.home, filepath.FromSlash(name)) }

func (e *editor) open(options session.Options) session.Session {
	options.Home, options.Global = e.home, true
	s := Open(options)
	for path, content := range e.buffers {
		s.SetBuffer(path, content)
	}
	if _, err := s.Load(context.Background(), e.path("work")); err != nil {
		e.Fatal(err)
	}
	return s
}

func (e *editor) start() {
	e.buffers = map[string]string{}
	e.session = e.open(session.Options{Incremental: true, Watch: func(dir string, _ bool) {
		for !isThere(dir) {
			dir = filepath.Dir(dir)
		}
		e.watched.Store(dir, nil)
	}})
	e.published = snapshot(e.session)
}

func isThere(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// change runs do on the real path of a file. It may fail, as where a link that leads nowhere is in the way.
func (e *editor) change(name string, do func(path string) error) {
	path := e.path(name)
	dirs := disk.AllNames(filepath.Dir(path))
	path = filepath.Join(dirs[len(dirs)-1], filepath.Base(path))
	reported := path
	for !isThere(filepath.Dir(reported)) {
		reported = filepath.Dir(reported)
	}
	if !disk.Contains(e.home, path) || do(path) != nil || e.session == nil {
		return
	}
	_, isSeen := e.watched.Load(filepath.Dir(reported))
	e.watched.Range(func(dir, _ any) bool {
		if disk.Contains(reported, dir.(string)) { // a folder that goes says so itself, and loses its watch
			isSeen = true
			e.watched.Delete(dir)
		}
		return true
	})
	if isSeen {
		e.expectAsFresh(e.session.Changed(reported))
	} else {
		e.expectAsFresh(session.Update{})
	}
}

func (e *editor) write(name, version string) {
	e.change(name, func(path string) error {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.RemoveAll(path)); err != nil {
			return err
		}
		if target, isLink := strings.CutPrefix(version, linkTo); isLink && os.Symlink(filepath.FromSlash(target), path) == nil && disk.IsLink(path) {
			return nil // where links cannot be made, it is a file
		}
		return os.WriteFile(path, []byte(version), 0o755)
	})
}

func (e *editor) chmod(name string, mode os.FileMode) {
	e.change(name, func(path string) error {
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
			return errors.ErrUnsupported
		}
		return os.Chmod(path, mode)
	})
}

func (e *editor) expectAsFresh(update session.Update) {
	for _, path := range update.Removed {
		delete(e.published, path)
	}
	for _, r := range update.Checked {
		e.published[r.File.Path] = describe(r)
	}
	if diff := cmp.Diff(snapshot(e.open(session.Options{FindingsOnly: true})), e.published); diff != "" {
		e.Fatalf("(-fresh +kept current):\n%s", diff)
	}
}

func TestAnyRunOfChangesEndsAsAFreshSessionWould(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "12", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = f.Value.Set(value) // valid, as written
			t.Cleanup(func() { _ = f.Value.Set(f.DefValue) })
		}
	}
	names := slices.Sorted(maps.Keys(versions))
	rapid.Check(t, func(rt *rapid.T) {
		e := &editor{TB: rt, home: testenv.Dir(t, map[string]string{"work/.git/HEAD": "", ".gemini/config/.keep": "", "team/.keep": ""})}
		defer os.RemoveAll(e.home)
		version := func(name string) string { return rapid.SampledFrom(versions[name]).Draw(rt, name) }
		for _, name := range names {
			if !strings.HasSuffix(name, ".py") && rapid.Bool().Draw(rt, "has "+name) { // Python is slow to start
				e.write(name, version(name))
			}
		}
		e.start()
		file := rapid.Map(rapid.Uint32(), func(n uint32) string { return names[n*2654435761>>8%uint32(len(names))] }) // rapid favours small numbers
		write := func(rt *rapid.T) { name := file.Draw(rt, "file"); e.write(name, version(name)) }
		rt.Repeat(map[string]func(*rapid.T){
			"write": write, "write again": write,
			"remove": func(rt *rapid.T) { e.change(file.Draw(rt, "file"), os.RemoveAll) },
			"chmod": func(rt *rapid.T) {
				e.chmod(file.Draw(rt, "file"), rapid.SampledFrom([]os.FileMode{0o644, 0o755}).Draw(rt, "mode"))
			},
			"remove its folder": func(rt *rapid.T) {
				if name := file.Draw(rt, "file"); strings.Count(name, "/") > 1 {
					e.change(name[:strings.LastIndex(name, "/")], os.RemoveAll)
				}
			},
			"type": func(rt *rapid.T) {
				name := file.Draw(rt, "file")
				for range 2 { // the first opens it
					e.buffers[e.path(name)] = version(name)
					e.expectAsFresh(e.session.SetBuffer(e.path(name), e.buffers[e.path(name)]))
				}
			},
			"close": func(rt *rapid.T) {
				if len(e.buffers) > 0 {
					path := rapid.SampledFrom(slices.Sorted(maps.Keys(e.buffers))).Draw(rt, "open file")
					delete(e.buffers, path)
					e.expectAsFresh(e.session.DropBuffer(path))
				}
			},
		})
	})
}

func TestAChangeReachesTheFilesThatDependOnIt(t *testing.T) {
	linked := map[string]string{"work/.agents/hooks.json": runsDone, "work/.agents/hooks/done.sh": linkTo + "../../../team/done.sh", "team/done.sh": "#!/bin/sh\n"}
	for name, c := range map[string]struct {
		files      map[string]string
		change     func(*editor)
		needsLinks bool
	}{
		"a link's target goes":     {linked, func(e *editor) { e.change("team/done.sh", os.Remove) }, true},
		"a link's target loses +x": {linked, func(e *editor) { e.chmod("team/done.sh", 0o644) }, true},
		"a file that a rule's file names comes": {
			files:  map[string]string{"work/tests/agent/agent-test-suites.json": suiteOfA, "work/tests/agent/b.md": agentTest},
			change: func(e *editor) { e.write("work/tests/agent/a.md", agentTest) },
		},
		"a file shows that a plugin is another tool's": {
			files:  map[string]string{"work/kit/plugin.json": kitManifest, "work/kit/skills/k/SKILL.md": skillNamed("k", "")},
			change: func(e *editor) { e.write("work/kit/hooks.json", "{}") },
		},
	} {
		t.Run(name, func(t *testing.T) {
			if c.needsLinks {
				testenv.Shell(t)
			}
			e := &editor{TB: t, home: testenv.Dir(t, map[string]string{"work/.git/HEAD": ""})}
			for name, content := range c.files {
				e.write(name, content)
			}
			e.start()
			before := maps.Clone(e.published)
			c.change(e)
			if !slices.ContainsFunc(slices.Collect(maps.Keys(before)), func(path string) bool { return before[path] != e.published[path] }) {
				t.Errorf("no file's findings changed: %v", before)
			}
		})
	}
}

func TestTypingInAFileThatDiscoveryReadsRepeatsNoWalk(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"kit/plugin.json": kitManifest, "kit/skills/k/SKILL.md": skillNamed("k", ""), "samples/hooks.json": runsDone})
	s := load(t, session.Options{}, dir)
	for name, content := range map[string]string{"kit/plugin.json": kitManifest, "samples/hooks.json": runsDone} {
		path := filepath.Join(dir, filepath.FromSlash(name))
		s.SetBuffer(path, content)
		found := s.(*workspace).found
		if checked := s.SetBuffer(path, content+"\n").Checked; len(checked) != 1 || s.(*workspace).found != found {
			t.Errorf("a keystroke in %s checked %v, or walked again", name, checkedPaths(dir, checked))
		}
	}
}

func TestFoldersAboveTheProjectAreNotWatched(t *testing.T) {
	top := testenv.Dir(t, map[string]string{"work/.git/HEAD": "", "work/app/.agents/hooks.json": runsDone})
	var watched sync.Map
	load(t, session.Options{Watch: func(dir string, _ bool) { watched.Store(dir, nil) }}, filepath.Join(top, "work", "app"))
	_, hasTop := watched.Load(top)
	if _, hasRepository := watched.Load(filepath.Join(top, "work")); hasTop || !hasRepository {
		t.Errorf("the repository is watched: %v; the folder above it: %v", hasRepository, hasTop)
	}
}
