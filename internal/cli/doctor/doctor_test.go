package doctor

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

const (
	hooksPath = "work/.agents/hooks.json"
	logPath   = "home/.gemini/antigravity-cli/log/cli-20261126_193759.log"
)

func newMachine(t *testing.T) string {
	return testenv.Dir(t, map[string]string{"work/.git/HEAD": "", hooksPath: `{"wrap-up": {"Stop": [{"command": "true"}]}}`})
}

// examine returns all that doctor says of a machine that lies in top, started in one of its folders.
func examine(t *testing.T, top, start string) string {
	t.Helper()
	paths := loader.Loader{Dir: filepath.Join(top, start), Home: filepath.Join(top, "home")}
	system := System{Root: top, Getenv: func(string) string { return top }, Installed: func(name string) bool { return name != antigravity.CLIProgram }}
	d := New(system, paths, paths.Dir)
	s := analysis.Open(session.Options{Dir: paths.Dir, Home: paths.Home, Global: true, TargetVersion: d.Version()})
	if _, err := s.Load(t.Context(), paths.Dir); err != nil {
		t.Fatal(err)
	}
	var said []string
	checked := s.ResultsFrom(paths.Dir, "ana")
	for _, r := range d.Examine(checked) {
		for _, f := range r.Findings {
			said = append(said, f.Rule+": "+f.Message+": "+f.Help)
		}
	}
	return strings.Join(append(said, Lines(d.Status(checked, antigravity.Newest))...), "\n")
}

func expect(t *testing.T, said, words string, want bool) {
	t.Helper()
	if strings.Contains(said, words) != want {
		t.Errorf("want %q to be said: %v; got\n%s", words, want, said)
	}
}

func TestARejectionLapsesWhenItsFileChangesEvenWhileTheLogGrows(t *testing.T) {
	top := newMachine(t)
	hooks, logged := filepath.Join(top, hooksPath), time.Now().Add(-time.Hour)
	testenv.Write(t, top, map[string]string{logPath: "E1126 19:00:00.0 1 a.go:1] failed to parse hooks.json at " + hooks + ": bad\nI1126 19:30:00.0 1 a.go:1] idle\n"})
	for changed, want := range map[time.Duration]bool{-31 * time.Minute: true, -29 * time.Minute: false, time.Minute: false} {
		if os.Chtimes(hooks, logged, logged.Add(changed)) != nil || os.Chtimes(filepath.Join(top, logPath), logged, logged) != nil {
			t.Fatal("cannot date the files")
		}
		expect(t, examine(t, top, "work"), "machine-log-rejected", want)
	}
}

func TestTrustIsForOneRealFolder(t *testing.T) {
	top := newMachine(t)
	trust := func(folder string) {
		testenv.Write(t, top, map[string]string{"home/" + antigravity.CLISettings: `{"trustedWorkspaces": [` + tree.QuoteJSON(filepath.Join(top, folder)) + `]}`})
	}
	trust("work")
	expect(t, examine(t, top, "work"), "not trust", false)
	trust(".")
	expect(t, examine(t, top, "work"), "does not cover those inside it", true)
	testenv.Link(t, filepath.Join(top, "work"), filepath.Join(top, "link"))
	trust("link")
	expect(t, examine(t, top, "link"), "through a link", true)
	trust("work")
	expect(t, examine(t, top, "link"), "not trust", false)
}

func TestSurfacesAreFoundWithoutStartingThem(t *testing.T) {
	top := newMachine(t)
	expect(t, examine(t, top, "work"), "not installed here", true)
	testenv.Write(t, top, map[string]string{
		logPath: sampleLog, "home/.gemini/antigravity-ide/state": "",
		"Applications/Antigravity.app/Contents/Info.plist":  "<key>CFBundleShortVersionString</key>\n\t<string>2.35.0</string>",
		"home/Library/Logs/Antigravity/language_server.log": strings.Replace(sampleLog, "1.5.17", "2.35.0", 1),
	})
	said := examine(t, top, "work")
	expect(t, said, "CLI 1.5.17, app 2.35.0, IDE (version unknown)", true)
	if slices.ContainsFunc([]string{"ana@", "prompt", "shed"}, func(private string) bool { return strings.Contains(said, private) }) {
		t.Errorf("an unknown line of the log was shown:\n%s", said)
	}
}

func TestTheIDEsLogIsRead(t *testing.T) {
	for _, folder := range []string{"home/Library/Application Support", "home/.config", "." /* APPDATA */} {
		top := newMachine(t)
		line := "2026-11-26 19:00:00.0 [info] E1126 19:00:00.0 1 a.go:1] failed to parse hooks.json at " + filepath.Join(top, hooksPath) + ": bad\n"
		testenv.Write(t, top, map[string]string{folder + "/Antigravity IDE/logs/20261126T190000/ls-main.log": line})
		said := examine(t, top, "work")
		expect(t, said, "rejected this file (bad)", true)
		expect(t, said, "IDE (version unknown)", true)
	}
}

func TestALogThatCannotBeReadIsNamed(t *testing.T) {
	top := newMachine(t)
	testenv.Write(t, top, map[string]string{logPath + "/inside": ""})
	expect(t, examine(t, top, "work"), "could not be read: it is a folder", true)
}

func TestAnAdministratorCanTurnOffPlugins(t *testing.T) {
	top := newMachine(t)
	testenv.Write(t, top, map[string]string{
		"work/.agents/plugins/kit/plugin.json":                                            `{"name": "kit"}`,
		strings.TrimPrefix(antigravity.AdminSettings[runtime.GOOS], "${ProgramData}")[1:]: `{"pluginControls": {"pluginsDisabled": true}}`,
	})
	expect(t, examine(t, top, "work"), "an administrator has turned off all plugins", true)
}

func TestAScriptsFirstLineNamesItsInterpreter(t *testing.T) {
	testenv.Shell(t)
	top := newMachine(t)
	testenv.Write(t, top, map[string]string{hooksPath: `{"wrap-up": {"Stop": [{"command": "./done"}]}}`})
	for line, want := range map[string]bool{"#!/usr/bin/env -S agy run\n": true, "#!/usr/bin/env sh\n": false, "#!/bin/sh agy\n": false} {
		testenv.Write(t, top, map[string]string{"work/.agents/done": line})
		expect(t, examine(t, top, "work"), `"agy" is not on PATH`, want)
	}
}

func TestAGlobalServersScriptMustBeHere(t *testing.T) {
	top := newMachine(t)
	script := tree.QuoteJSON(filepath.ToSlash(filepath.Join(top, "server.py")))
	testenv.Write(t, top, map[string]string{"home/.gemini/config/mcp_config.json": `{"mcpServers": {"almanac": {"command": "python3", "args": [` + script + `]}}}`})
	expect(t, examine(t, top, "work"), "is not on this machine", true)
	testenv.Write(t, top, map[string]string{"server.py": ""})
	expect(t, examine(t, top, "work"), "is not on this machine", false)
}
