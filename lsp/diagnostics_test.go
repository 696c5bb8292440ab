package lsp

import (
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/text"
)

const (
	settingsFile = ".aglint.yaml"
	hooksFile    = ".agents/hooks.json"
	gateFile     = ".agents/gate.sh"
	skillFile    = ".agents/skills/verify/SKILL.md"

	goodGate  = "#!/bin/sh\ncat >/dev/null\necho '{\"decision\": \"ask\"}'\n"
	goodHooks = `{"guard": {"PreToolUse": [{"matcher": "run_command", "hooks": [{"command": "sh gate.sh"}]}]}}` + "\n"
	goodSkill = "---\nname: verify\ndescription: Runs the contract tests. Use before a release.\n---\n\n" +
		"Run the tests from the workspace root, and write their outcome down.\n"
)

var misspeltHooks = strings.Replace(goodHooks, "PreToolUse", "PreToolUs", 1)

func encodingOf(name string) string {
	return `{"workspace": {"applyEdit": true}, "general": {"positionEncodings": ["` + name + `"]}}`
}

var encodings = []string{"utf-8", "utf-16", "utf-32"}

func TestFindingsFollowTheBufferAndThenTheDisk(t *testing.T) {
	e := start(t, setup{files: map[string]string{hooksFile: misspeltHooks, gateFile: goodGate, skillFile: goodSkill}})
	e.want(hooksFile, "hook-event-unknown")
	if d := e.diagnostics(hooksFile)[0]; d.Source != "aglint" || d.Severity != 1 || !strings.Contains(d.Message, `help: did you mean "PreToolUse"`) {
		t.Errorf("the diagnostic is %+v", d)
	}
	if len(e.published) != 1 {
		t.Errorf("a sound file that is not open was published: %+v", e.published)
	}

	e.open(hooksFile)
	for version := 1; version <= 2; version++ {
		e.change(hooksFile, goodHooks+strings.Repeat("\n", version))
		e.want(hooksFile)
		if got := e.published[e.uri(hooksFile)].Version; got == nil || *got != version {
			t.Fatalf("version %d got no answer of its own", version)
		}
	}

	e.close(hooksFile)
	e.want(hooksFile, "hook-event-unknown")
	if e.published[e.uri(hooksFile)].Version != nil {
		t.Error("a closed file has a version")
	}
}

func TestSilentOnWhatIsNotOurs(t *testing.T) {
	e := start(t, setup{})
	for _, name := range []string{"README.md", "package.json", ".claude/hooks.json", "untitled:hooks.json", "git:" + e.path(hooksFile)} {
		e.openWith(name, "{")
		e.change(name, "{{")
		if actions := e.actions(name); len(actions) > 0 {
			t.Errorf("%s has %+v", name, actions)
		}
		e.close(name)
	}
	e.change(hooksFile, "{") // never opened
	if e.sync(); e.publishes > 0 || len(e.sent) > 0 {
		t.Errorf("the server sent %+v and %s", e.published, e.sent)
	}
}

func TestRangesAreExactInEachEncoding(t *testing.T) {
	for _, encoding := range encodings {
		for _, mark := range []string{"", text.BOM} {
			e := start(t, setup{capabilities: encodingOf(encoding)})
			e.openWith(settingsFile, mark+"{exclude: [\"é😀語\"], fail-on: eror,\r\n  policies: [\"😀\"], platforms: [macos]}\r\n")
			e.want(settingsFile, "field-value", "field-value")
			for i, want := range []string{"eror", "macos"} {
				if got := e.under(settingsFile, e.diagnostics(settingsFile)[i].Range); got != want || e.encoding != encoding {
					t.Errorf("in %s with the mark %q, %q is underlined for %q", e.encoding, mark, got, want)
				}
			}
		}
	}
}

func TestByteOrderMark(t *testing.T) {
	files := map[string]string{hooksFile: text.BOM + misspeltHooks, gateFile: goodGate, settingsFile: `target-version: "1.4.0"`}
	t.Run("that the editor sends", func(t *testing.T) {
		e := start(t, setup{files: files})
		e.open(hooksFile)
		e.accept(e.actions(hooksFile, "source.fixAll")[0])
		if e.want(hooksFile); e.text(hooksFile) != goodHooks {
			t.Errorf("fixing gave %q", e.text(hooksFile))
		}
	})
	t.Run("that the editor hides", func(t *testing.T) {
		e := start(t, setup{files: files})
		e.openWith(hooksFile, misspeltHooks)
		e.want(hooksFile, "file-bom", "hook-event-unknown")
		if d := e.diagnostics(hooksFile); !strings.Contains(d[0].Message, "the editor hides") || e.under(hooksFile, d[1].Range) != "PreToolUs" {
			t.Errorf("the diagnostics are %+v", d)
		}
		e.accept(e.actions(hooksFile, "source.fixAll")[0])
		e.want(hooksFile, "file-bom")
		e.save(hooksFile)
		e.want(hooksFile)
	})
	t.Run("of UTF-16", func(t *testing.T) {
		e := start(t, setup{files: map[string]string{hooksFile: "\xFF\xFE{\x00}\x00"}})
		saved := e.codes(hooksFile)
		e.openWith(hooksFile, "{}")
		if e.want(hooksFile, saved...); len(saved) != 1 {
			t.Errorf("the saved file has %q", saved)
		}
		e.save(hooksFile)
		e.want(hooksFile)
	})
}

func TestURIsAreEchoedAsSpelled(t *testing.T) {
	top := testenv.Dir(t, map[string]string{"a+b (é)/c d/" + hooksFile: "{"})
	root := fileURI(top) + "/a+b%20(%c3%a9)"
	e := start(t, setup{root: top, params: object{"rootUri": root + "/"}})
	unopened, opened := root+"/c%20d/"+hooksFile, root+"/%63%20d/"+hooksFile
	e.want(unopened, "json-syntax")

	e.openWith(opened, "{")
	e.want(opened, "json-syntax")
	e.want(unopened)
	if got := slices.Collect(maps.Keys(e.published)); len(got) != 2 {
		t.Errorf("published to %q", got)
	}

	const onWindows = "file:///c%3A/work/.agents/hooks.json"
	e.openWith(onWindows, "{")
	e.want(onWindows, "json-syntax")
}

func TestPathsOfURIs(t *testing.T) {
	for _, c := range []struct{ uri, system, want string }{
		{"file:///a%20b/%E8%AA%9E%23.md", "linux", "/a b/語#.md"},
		{"FILE://localhost/a", "linux", "/a"},
		{"file:/a", "darwin", "/a"},
		{"file:///c%3A/a", "windows", "C:/a"},
		{"file:///C:/a", "windows", "C:/a"},
		{"file://server/share/a", "windows", "//server/share/a"},
		{"file://server/share/a", "linux", ""},
		{"file:///a%00", "linux", ""},
		{"vscode-vfs://github/a", "linux", ""},
		{"/a", "linux", ""},
	} {
		if got, ok := slashPath(c.uri, c.system); ok != (c.want != "") || ok && got != c.want {
			t.Errorf("on %s, %s is %q, %v; want %q", c.system, c.uri, got, ok, c.want)
		}
	}
}

func TestWorkspaceFoldersComeAndGo(t *testing.T) {
	top := testenv.Dir(t, map[string]string{"a/" + hooksFile: "{", "b/" + hooksFile: "{", "c/" + hooksFile: "{"})
	folder := func(name string) object { return object{"uri": fileURI(top) + "/" + name, "name": name} }
	e := start(t, setup{root: top, params: object{"workspaceFolders": []object{folder("a"), folder("b"), folder("b/.agents"), {"uri": "ssh://far/away"}}}})
	e.want("a/"+hooksFile, "json-syntax")
	e.want("b/"+hooksFile, "json-syntax")
	e.want("c/" + hooksFile)

	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []object{folder("c")}, "removed": []object{folder("a")}}})
	e.want("a/" + hooksFile)
	e.want("c/"+hooksFile, "json-syntax")
}

func TestSingleFileWithNoFolder(t *testing.T) {
	e := start(t, setup{files: map[string]string{hooksFile: goodHooks}, params: object{"rootUri": nil}})
	e.open(hooksFile)
	e.want(hooksFile, "hook-script-missing")
	e.writeFile(gateFile, goodGate)
	e.await(hooksFile)

	e.change(hooksFile, "{")
	e.want(hooksFile, "json-syntax")
	e.close(hooksFile)
	e.want(hooksFile)
}

func TestChangesOnDiskAreSeenWithoutTheEditor(t *testing.T) {
	e := start(t, setup{})
	e.writeFile("deep/er/"+hooksFile, goodHooks)
	e.await("deep/er/"+hooksFile, "hook-script-missing")
	e.writeFile("deep/er/"+gateFile, goodGate)
	e.await("deep/er/" + hooksFile)
	e.must(os.Remove(e.path("deep/er/" + gateFile)))
	e.await("deep/er/"+hooksFile, "hook-script-missing")
	if err := os.RemoveAll(e.path("deep")); runtime.GOOS != "windows" { // under Wine a watched folder stays, though its files go
		e.must(err)
	}
	e.await("deep/er/" + hooksFile)
}

func TestEditorsWatchIsUsedToo(t *testing.T) {
	e := start(t, setup{files: map[string]string{hooksFile: goodHooks}, capabilities: `{"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}`})
	if !e.hasGot("client/registerCapability", `"globPattern":"**/*"`) {
		t.Errorf("the server sent %s", e.sent)
	}
	e.writeFile(gateFile, goodGate)
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.uri(gateFile), "type": 1}}})
	e.want(hooksFile)
}

func TestSettingsReloadAndBadOnesStopNothing(t *testing.T) {
	e := start(t, setup{files: map[string]string{hooksFile: goodHooks, settingsFile: "rules: [\n"}})
	e.want(settingsFile, "yaml-syntax")
	e.want(hooksFile, "hook-script-missing")
	e.writeFile(settingsFile, "rules: {hook-script-missing: \"off\"}\n")
	e.await(hooksFile)

	e.openWith(settingsFile, "rules: {hook-script-missing: note}\nfail-on: often\n")
	e.want(settingsFile, "field-value")
	if d := e.diagnostics(hooksFile); len(d) != 1 || d[0].Severity != 3 {
		t.Errorf("with unsaved settings, the diagnostics are %+v", d)
	}
}

func TestBadSettingsAboveTheFolderAreToldOnce(t *testing.T) {
	top := testenv.Dir(t, map[string]string{".git/HEAD": "", settingsFile: "fail-on: often\n", "app/" + hooksFile: "{}"})
	e := start(t, setup{root: top, params: object{"rootUri": fileURI(top) + "/app"}})
	e.open("app/" + hooksFile)
	if e.sync(); len(e.got("window/showMessage")) != 1 || !e.hasGot("window/showMessage", ".aglint.yaml:1:10") {
		t.Errorf("the server sent %s", e.sent)
	}
}

func TestFileReachedThroughALinkShowsOnce(t *testing.T) {
	root := testenv.Dir(t, map[string]string{hooksFile: "{"})
	testenv.Link(t, ".agents", root+"/.agent")
	e := start(t, setup{root: root})
	e.open(".agent/hooks.json")
	e.want(".agent/hooks.json", "json-syntax")
	e.want(hooksFile)
	e.close(".agent/hooks.json")
	e.open(hooksFile)
	e.want(".agent/hooks.json")
	e.want(hooksFile, "json-syntax")
}

func TestRelatedPlaces(t *testing.T) {
	const repeated = "fail-on: note\nfail-on: error\n"
	e := start(t, setup{files: map[string]string{settingsFile: repeated}, capabilities: `{"textDocument": {"publishDiagnostics": {"relatedInformation": true}}}`})
	d := e.diagnostics(settingsFile)[0]
	if len(d.Related) != 1 || d.Related[0].Location.Range == d.Range || e.under(d.Related[0].Location.URI, d.Related[0].Location.Range) != "fail-on" {
		t.Errorf("the diagnostic is %+v", d)
	}

	e = start(t, setup{files: map[string]string{settingsFile: repeated}})
	if d = e.diagnostics(settingsFile)[0]; d.Related != nil || !strings.Contains(d.Message, "\nsee .aglint.yaml:") {
		t.Errorf("for a plain editor, the diagnostic is %+v", d)
	}
}
