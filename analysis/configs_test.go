package analysis_test

import (
	"context"
	"fmt"
	"image"
	"image/png"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

const (
	sidecarPath     = ".gemini/config/sidecars/a/sidecar.json"
	cliSettingsPath = ".gemini/antigravity-cli/settings.json"
	serversPath     = "work/.agents/mcp_config.json"
	registryPath    = "work/.agents/skills.json"
	manifestPath    = "work/.agents/plugins/kit/plugin.json"
)

// openHome checks a home folder whose "work" is a repository.
func openHome(t testing.TB, files map[string]string) (s session.Session, home string) {
	files["work/.git/HEAD"] = "ref: refs/heads/main\n"
	home = testenv.Dir(t, files)
	s = analysis.Open(session.Options{Dir: filepath.Join(home, "work"), Home: home, Global: true, Incremental: true})
	if _, err := s.Load(context.Background(), filepath.Join(home, "work")); err != nil {
		t.Fatal(err)
	}
	return s, home
}

func TestRegistriesDecideWhatIsLoaded(t *testing.T) {
	files := map[string]string{
		registryPath: `{"entries": [{"path": "team", "exclude": ["old"]}, {"path": "team", "include_only": ["ops/undo"]}, {"path": "../out"}],
			"inherits": [{"path": "vendor/kit/.agents/skills.json"}]}`,
		"work/vendor/kit/.agents/skills.json": `{"entries": [{"path": "lib"}], "inherits": [{"path": ".agents/skills.json"}]}`,
		"work/.agents/plugins.json":           `{"entries": [{"path": "packs"}]}`,
		"work/packs/a/plugin.json":            `{"name": "a", "skills": "more"}`,
		"work/.gemini/config.json":            `{"personal_customization_dir": "people/u-{user}"}`,
		"work/.gitignore":                     "people\n",
	}
	for _, dir := range []string{"team/sort", "team/old", "team/ops/undo", "team/ops/redo", "../out/x", "vendor/kit/lib/sow", "packs/a/more/dig", "people/u-ana/.agents/skills/mine"} {
		files["work/"+dir+"/SKILL.md"] = "---\ndescription: A skill.\n---\nDo it.\n"
	}
	s, home := openHome(t, files)
	var got []string
	for _, r := range s.Results() {
		if f := r.File; f.Kind == model.KindSkill && f.Scope != model.NotInstalled {
			got = append(got, disk.Display(filepath.Join(home, "work"), f.Dir()))
		}
	}
	want := []string{"packs/a/more/dig", "people/u-ana/.agents/skills/mine", "team/ops/undo", "team/sort", "vendor/kit/lib/sow"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestCredentialsAreHiddenEvenWhenNotReported(t *testing.T) {
	s, home := openHome(t, map[string]string{"work/.gitignore": ".agents\n", serversPath: `{"servers": {"a": {
		"args": ["--token",
			"plainword1", "--password=plainword2", "postgres://me:plainword3@localhost/x"],
		"env": {"API_KEY":
			"plain\u0077ord4", "DB_PASSWORD": 55512345, "OTHER_TOKEN": "${KEPT}"},
		"headers": {"Authorization": "token plainword5"}}}}`})
	f := s.Result(filepath.Join(home, serversPath)).File
	masked := f.Masked(text.Span{End: len(f.Text)})
	if strings.Contains(masked, "plain") || strings.Contains(masked, "555") || !strings.Contains(masked, "${KEPT}") {
		t.Error(masked)
	}
}

func TestLogoSizeIsReadFromAPNG(t *testing.T) {
	var logo strings.Builder
	if err := png.Encode(&logo, image.NewGray(image.Rect(0, 0, 256, 64))); err != nil {
		t.Fatal(err)
	}
	s, home := openHome(t, map[string]string{manifestPath: `{"name": "kit", "version": "1", "logo": "a.png"}`, "work/.agents/plugins/kit/a.png": logo.String()})
	if found := s.Result(filepath.Join(home, manifestPath)).Findings; len(found) != 1 || !strings.Contains(found[0].Message, "256 by 64") {
		t.Errorf("got %+v", found)
	}
}

func TestEnablingASidecarChecksItAgain(t *testing.T) {
	s, home := openHome(t, map[string]string{sidecarPath: `{"command": "true"}`, ".gemini/config/config.json": "{}"})
	before := len(s.Result(filepath.Join(home, sidecarPath)).Findings)
	s.SetBuffer(filepath.Join(home, ".gemini/config/config.json"), `{"sidecars": {"a": {"enabled": true}}}`)
	if after := len(s.Result(filepath.Join(home, sidecarPath)).Findings); before != 1 || after != 0 {
		t.Errorf("%d findings before and %d after", before, after)
	}
}

// FuzzConfigs gives one text to the parser and the rules of each kind.
func FuzzConfigs(f *testing.F) {
	for _, seed := range []string{
		`{"builtin": "schedule", "args": ["TZ=EST */7 * 31 2 7", "agentapi", "new-conversation", "--model", "flsh", "${a} ${"], "arguments": [{"key": "b"}, 1]}`,
		`{"command": "sh", "args": ["-c", "cd a && node b.js"], "agentPermissions": {"access_grants": ["allow( x() )", "mcp(*)"], "workspace_uris": ["/a"]}}`,
		`{"mcpServers": {"a": {"command": "a b", "args": ["${PLUGIN_ROOT}/x.js", "--token", "$A"], "enabled": false, "env": {"A_KEY": "Bearer "}}, "b": {"url": "x"}}}`,
		`{"entries": [{"path": "a", "include_only": ["b", "*"]}, {"path": "."}], "inherits": [{"path": "."}], "personal_customization_dir": "{user}/a"}`,
		`{"permissions": {"allow": ["command(a b)", "read_url(a/b)", "read_file(/*)", " mcp ( a )"], "deny": ["command(regex:a (b)", "command(regex:a)"]}, "ask": ["x"]}`,
		`{"name": "A", "displayName": "Gemini", "logo": "a\\\\b", "skills": ["a"], "author": {"url": "http://a"}, "sidecars": {"b": {"enabled": true}}}`,
	} {
		f.Add(seed)
	}
	paths := []string{sidecarPath, cliSettingsPath, serversPath, registryPath, manifestPath, ".gemini/config/config.json", "work/.agents/plugins/kit/mcp_config.json"}
	files := map[string]string{}
	for _, path := range paths {
		files[path] = "{}"
	}
	s, home := openHome(f, files)
	f.Fuzz(func(t *testing.T, src string) {
		for _, path := range append(slices.Clone(paths), "work/.gemini/config.json") {
			for _, r := range s.SetBuffer(filepath.Join(home, path), src).Checked {
				if len(r.Crashes) > 0 {
					t.Fatal(r.Crashes)
				}
			}
		}
	})
}

// BenchmarkLongLists shows that the cost of an entry does not grow with the list.
func BenchmarkLongLists(b *testing.B) {
	for _, n := range []int{2_000, 20_000} {
		list := func(format string) string {
			items := make([]string, n)
			for i := range items {
				items[i] = fmt.Sprintf(format, i)
			}
			return "[" + strings.Join(items, ",") + "]"
		}
		for path, src := range map[string]string{
			cliSettingsPath: `{"permissions": {"allow": ` + list(`"command(tool%d run)"`) + `, "deny": ` + list(`"command(tool%d)"`) + "}}",
			registryPath:    `{"entries": ` + list(`{"path": "team/%d"}`) + "}",
		} {
			b.Run(fmt.Sprint(filepath.Base(path), "/", n), func(b *testing.B) {
				s, home := openHome(b, map[string]string{path: "{}"})
				for b.Loop() {
					s.SetBuffer(filepath.Join(home, path), src)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/entry")
			})
		}
	}
}

func TestEachKindOfIgnoreEntryFindsItsFile(t *testing.T) {
	for entry, covers := range map[string]bool{
		"path: .agents/hooks.json": true, "path: .agents": true, `path: "**/hooks.json"`: true, `path: "*/*.json"`: true, `path: "{.agents/hooks,x}.json"`: true,
		"path: .agents, at: /a~1b": true, "path: .agents, at: /a~1b/Stpo/": true,
		"path: hooks.json": false, "path: .agents, at: /a": false, "path: .agents, at: /a~1b/Stpo/0": false,
	} {
		s, home := openHome(t, map[string]string{
			"work/.agents/hooks.json": `{"a/b": {"Stpo": [{"command": "true"}]}}`,
			"work/.aglint.yaml":       "ignore: [{rule: hook-event-unknown, reason: new, " + entry + "}]\n",
		})
		if found := s.Result(filepath.Join(home, "work", ".agents", "hooks.json")).Findings; covers != (len(found) == 0) {
			t.Errorf("with %s, the findings are %+v", entry, found)
		}
	}
}
