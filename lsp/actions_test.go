package lsp

import (
	"encoding/json"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/text"
)

const richEditor = `{
	"workspace": {"applyEdit": true, "workspaceEdit": {"documentChanges": true, "resourceOperations": ["create", "rename"]}, "codeLens": {"refreshSupport": true}},
	"window": {"showDocument": {"support": true}, "workDoneProgress": true},
	"textDocument": {
		"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
		"rename": {"prepareSupport": true},
		"documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
		"hover": {"contentFormat": ["markdown", "plaintext"]},
		"completion": {"completionItem": {"snippetSupport": true, "documentationFormat": ["markdown"]}}
	},
	"experimental": {"aglintStatus": true}
}`

// inBothEditors runs a test with a minimal client, and with one that can do everything.
func inBothEditors(t *testing.T, files map[string]string, test func(t *testing.T, e *editor)) {
	for name, capabilities := range map[string]string{"plain": "", "rich": richEditor} {
		t.Run(name, func(t *testing.T) { test(t, start(t, setup{files: files, capabilities: capabilities})) })
	}
}

// ownUserFolders keeps trust records and rule pages out of the real user's folders.
func ownUserFolders(t *testing.T) {
	dir := testenv.Dir(t, nil)
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "AppData", "LocalAppData"} {
		t.Setenv(name, dir)
	}
}

func TestQuickFixMendsAMisspeltEvent(t *testing.T) {
	inBothEditors(t, map[string]string{hooksFile: goodHooks, gateFile: goodGate}, func(t *testing.T, e *editor) {
		e.open(hooksFile)
		e.change(hooksFile, "\n"+misspeltHooks)
		e.sync()
		ask := func(at region, named ...diagnostic) (actions []codeAction) {
			params := e.about(hooksFile)
			params["range"], params["context"] = at, object{"diagnostics": append([]diagnostic{}, named...), "only": []string{"quickfix"}}
			e.request("textDocument/codeAction", params, &actions)
			return actions
		}
		d := e.diagnostics(hooksFile)[0]
		if elsewhere, named := ask(region{}), ask(region{}, d); len(elsewhere) > 0 || len(named) == 0 {
			t.Errorf("away from the finding there are %d actions, and %d when it is named", len(elsewhere), len(named))
		}
		fix := ask(region{d.Range.End, d.Range.End})[0]
		e.accept(fix)
		if e.want(hooksFile); e.text(hooksFile) != "\n"+goodHooks || e.capabilities != "" && (!fix.IsPreferred || fix.Kind != "quickfix") {
			t.Errorf("%+v gave %q", fix, e.text(hooksFile))
		}
		if actions := e.actions(hooksFile); len(actions) > 0 {
			t.Errorf("a sound file has %+v", actions)
		}
	})
}

func TestOnlyTheKindsAskedFor(t *testing.T) {
	e := start(t, setup{files: map[string]string{hooksFile: misspeltHooks, gateFile: goodGate}})
	for only, want := range map[string]int{"source": 1, "source.fixAll": 1, "source.fixAll.aglint": 1, "source.fixAll.ruff": 0, "source.fix": 0, "refactor": 0} {
		if got := e.actions(hooksFile, only); len(got) != want {
			t.Errorf("%s gives %+v", only, got)
		}
	}
}

func TestEditsNeverSplitACharacterOrALineEnding(t *testing.T) {
	e := &editor{t: t, encoding: "utf-16"}
	for _, c := range [][2]string{{"aéb", "aèb"}, {"é", "ũ"}, {"a\r\nb", "a\nb"}, {"a\r\nb", "a\rb"}, {"aa", "a"}, {"", "😀"}} {
		before, after := c[0], c[1]
		edit := newMapper(before, text.UTF16).edits([]text.Edit{difference(before, after)})[0]
		from, to := edit.Range.Start, edit.Range.End
		start, end := e.offsetIn(before, position{int(from.Line), int(from.Character)}), e.offsetIn(before, position{int(to.Line), int(to.Character)})
		if got := before[:start] + edit.NewText + before[end:]; got != after {
			t.Errorf("%q became %q, want %q", before, got, after)
		}
	}
}

func TestCreateScript(t *testing.T) {
	inBothEditors(t, map[string]string{hooksFile: strings.Replace(goodHooks, "sh gate.sh", "./new/gate.sh", 1)}, func(t *testing.T, e *editor) {
		create := e.action(hooksFile, "Create .agents/new/gate.sh")
		e.accept(create)
		if e.want(hooksFile); !strings.Contains(e.text(".agents/new/gate.sh"), "toolCall.args.CommandLine") {
			t.Errorf("the script is %q", e.text(".agents/new/gate.sh"))
		}
		if opened := e.hasGot("window/showDocument", "gate.sh"); opened != (e.capabilities != "") {
			t.Errorf("the server sent %s", e.sent)
		}
		e.writeFile(".agents/new/gate.sh", goodGate)
		if e.wantError(e.send("workspace/executeCommand", create.Command), "finding is gone"); e.text(".agents/new/gate.sh") != goodGate {
			t.Error("a stale action replaced the script")
		}
	})
}

func TestACreatedScriptStartsOnWindows(t *testing.T) {
	for written, want := range map[string]string{"./new/gate.mjs": `"node ./new/gate.mjs"`, "new/gate.cmd": `"new\\gate.cmd"`} {
		files := map[string]string{hooksFile: strings.Replace(goodHooks, "sh gate.sh", written, 1), settingsFile: "platforms: [windows]\n"}
		inBothEditors(t, files, func(t *testing.T, e *editor) {
			e.accept(e.action(hooksFile, "Create .agents/new/gate"))
			if e.await(hooksFile); !strings.Contains(e.text(hooksFile), want) {
				t.Errorf("the hooks are %s", e.text(hooksFile))
			}
		})
	}
}

func TestCommandsWriteOnlyWhatAFindingOffers(t *testing.T) {
	outside := testenv.Dir(t, nil)
	e := start(t, setup{files: map[string]string{hooksFile: strings.Replace(goodHooks, "gate.sh", "linked/gate.sh", 1)}})
	testenv.Link(t, outside, e.path(".agents/linked"))
	offered := e.action(hooksFile, "Create").Command
	other := commandCall{Command: offered.Command, Arguments: []json.RawMessage{offered.Arguments[0], e.marshal(e.uri("other.sh"))}}
	for why, call := range map[string]commandCall{
		"cannot change": *offered, "finding is gone": other, "takes 2 arguments": {Command: offered.Command}, "no command": {Command: "aglint.unknown"},
	} {
		e.wantError(e.send("workspace/executeCommand", call), why)
	}
	for dir, want := range map[string]int{outside: 0, e.root: 1} {
		if entries, _ := os.ReadDir(dir); len(entries) != want {
			t.Errorf("%s holds %v", dir, entries)
		}
	}
}

func TestMakeExecutable(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files have no execute bit")
	}
	root := testenv.Dir(t, map[string]string{hooksFile: strings.Replace(goodHooks, "sh gate.sh", "./gate.sh", 1), gateFile: goodGate})
	if err := os.Chmod(root+"/"+gateFile, 0o640); err != nil {
		t.Fatal(err)
	}
	e := start(t, setup{root: root})
	e.accept(e.action(hooksFile, "Make .agents/gate.sh executable"))
	e.want(hooksFile)
	if info, err := os.Stat(e.path(gateFile)); err != nil || info.Mode() != 0o750 {
		t.Errorf("the script is %v, %v", info, err)
	}
}

func TestMoveMisplacedFile(t *testing.T) {
	const misplaced = ".agents/hooks/hooks.json"
	inBothEditors(t, map[string]string{misplaced: "{}"}, func(t *testing.T, e *editor) {
		e.want(misplaced, "file-misplaced")
		move := e.action(misplaced, "Move .agents/hooks/hooks.json to .agents/hooks.json")
		e.accept(move)
		if e.want(misplaced); e.text(hooksFile) != "{}" || (move.Edit != nil) != (e.capabilities != "") {
			t.Errorf("the action was %+v", move)
		}
	})
}

func TestMoveOfAnOpenFileLeavesNothingBehind(t *testing.T) {
	const misplaced = ".agents/hooks/hooks.json"
	e := start(t, setup{files: map[string]string{misplaced: "{}"}})
	e.openWith(misplaced, "{ }")
	e.wantError(e.send("workspace/executeCommand", e.action(misplaced, "Move").Command), "save .agents/hooks/hooks.json first")
	e.writeFile(misplaced, "{ }")
	e.accept(e.action(misplaced, "Move"))
	if e.want(misplaced); e.text(hooksFile) != "{ }" {
		t.Errorf("the moved file holds %q", e.text(hooksFile))
	}
}

func TestSuppress(t *testing.T) {
	const link = "[a](missing.md)\n"
	for name, c := range map[string]struct{ file, content, settings, where, want string }{
		"Markdown": {file: skillFile, content: goodSkill + "- a\n  " + link, where: skillFile, want: "- a\n  <!-- aglint-ignore skill-link-broken: TODO say why -->\n  " + link},
		"CRLF":     {file: skillFile, content: strings.ReplaceAll(goodSkill+link, "\n", "\r\n"), where: skillFile, want: " -->\r\n[a]"},
		"code block": {
			file: skillFile, content: goodSkill + "```sh\necho start\nsh scripts/deploy.sh\n```\n", where: skillFile, want: " -->\n```sh\n",
		},
		"frontmatter": {file: skillFile, content: strings.Replace(goodSkill, "verify", "other", 1), where: skillFile, want: "---\n# aglint-ignore skill-name-mismatch"},
		"whole file":  {file: skillFile, content: "Run the tests from the workspace root, and write their outcome down.\n", where: settingsFile, want: "SKILL.md\"\n    reason"},
		"whole body":  {file: skillFile, content: goodSkill + strings.Repeat("Run the tests again.\n", 10_000), where: settingsFile, want: "skill-body-truncated"},
		"JSON": {
			file: hooksFile, content: goodHooks, where: settingsFile,
			want: "version: 1\nignore:\n  - rule: hook-script-missing\n    path: \".agents/hooks.json\"\n    at: \"/guard/PreToolUse/0/hooks/0/command\"\n    reason: TODO say why\n",
		},
		"glob in the path": {file: "[id]/" + hooksFile, content: goodHooks, settings: "version: 1", where: settingsFile, want: `'\[id\]/.agents/hooks.json'`},
		"empty list":       {file: hooksFile, content: goodHooks, settings: "ignore: # none\nfail-on: note\n", where: settingsFile, want: "ignore: # none\n  - rule"},
		"flow settings":    {file: hooksFile, content: goodHooks, settings: "{version: 1}\n", where: settingsFile, want: "{version: 1, ignore: [{rule"},
		"block list": {
			file: hooksFile, content: goodHooks, settings: "ignore:\n- rule: json-syntax\n  path: a\n  reason: b\nfail-on: note\n",
			where: settingsFile, want: "  reason: b\n- rule: hook-script-missing\n  path",
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{c.file: c.content, ".git/HEAD": "", ".agents/skills/verify/scripts/other.txt": ""}
			if c.file != skillFile {
				files[skillFile] = goodSkill
			}
			if c.settings != "" {
				files[settingsFile] = c.settings
			}
			e := start(t, setup{files: files})
			e.open(c.file)
			if name == "flow settings" {
				e.open(settingsFile)
			}
			e.accept(e.action(c.file, "Suppress"))
			e.want(c.file)
			if e.want(settingsFile); !strings.Contains(e.text(c.where), c.want) {
				t.Errorf("%s is %q, and lacks %q", c.where, e.text(c.where), c.want)
			}
		})
	}
}

func TestBrokenSettingsAreNeitherSuppressedNorEdited(t *testing.T) {
	e := start(t, setup{files: map[string]string{hooksFile: goodHooks, settingsFile: "rules: [\n"}})
	if e.hasAction(hooksFile, "Suppress") || e.hasAction(settingsFile, "Suppress") || !e.hasAction(hooksFile, "Explain") {
		t.Errorf("the actions are %+v and %+v", e.actions(hooksFile), e.actions(settingsFile))
	}
}

func TestExplain(t *testing.T) {
	ownUserFolders(t)
	inBothEditors(t, map[string]string{settingsFile: "fail-on: often\n"}, func(t *testing.T, e *editor) {
		e.accept(e.action(settingsFile, "Explain field-value"))
		var shown struct{ URI, Message string }
		if e.unmarshal(e.sent[len(e.sent)-1].params, &shown); e.capabilities != "" {
			shown.Message = e.text(shown.URI)
		}
		if !strings.HasPrefix(shown.Message, "# field-value\n") {
			t.Errorf("the page is %q", shown.Message)
		}
		e.wantError(e.send("workspace/executeCommand", object{"command": "aglint.explain", "arguments": []string{"../rules"}}), "no rule named")
	})
}
