package lsp

import (
	"slices"
	"strings"
	"testing"
)

const (
	agentFile = ".agents/agents/tester.md"
	ruleFile  = ".agents/rules/style.md"
)

var namedFiles = map[string]string{
	hooksFile: goodHooks, gateFile: goodGate, skillFile: goodSkill, checklistFile: "# Checklist\n", sidecarFile: goodSidecar,
	".agents/plugins/patrol/plugin.json": `{"name": "patrol"}`,
	agentFile:                            "---\nname: tester\ndescription: Tests things.\nskills: [verify]\n---\nTest it.\n",
	ruleFile:                             "---\ntrigger: always_on\n---\nRead `.agents/skills/verify/references/checklist.md`, then @../skills/verify/references/checklist.md.\n",
	settingsFile:                         "ignore:\n  - {rule: hook-script-missing, path: .agents/hooks.json, at: /guard/Stop, reason: built later}\n",
	casesFile: "cases:\n  - {name: a, event: PreToolUse, hook: guard, expect: {decision: ask}}\n" +
		"  - {name: b, steps: [{sidecar: patrol/nightly}], expect: {exit: 0}}\n  - {name: c, transcript: latest, expect: {skills: [verify]}}\n",
}

func TestNamesLeadToTheirDeclarations(t *testing.T) {
	e := start(t, setup{files: namedFiles})
	for part, file := range map[string]string{"guard": hooksFile, "nightly": sidecarFile, "verify": skillFile} {
		var declared, found []location
		e.request("textDocument/definition", e.at(casesFile, part), &declared)
		var symbols []struct{ Location location }
		e.request("workspace/symbol", object{"query": strings.ToUpper(part[:1]) + part[2:]}, &symbols)
		for _, symbol := range symbols {
			found = append(found, symbol.Location)
		}
		if len(declared) != 1 || declared[0].URI != e.uri(file) || !slices.Equal(found, declared) {
			t.Errorf("%s is declared at %v, and found at %v", part, declared, found)
		}
	}
}

func TestRenamingANameOrItsFolderChangesEveryUse(t *testing.T) {
	ofSkill := map[string]string{
		".agents/skills/fresh/SKILL.md": "name: fresh", agentFile: "[fresh]", casesFile: "[fresh]",
		ruleFile: "`.agents/skills/fresh/references/checklist.md`, then @../skills/fresh/references/checklist.md.",
	}
	ofSidecar := map[string]string{casesFile: "patrol/fresh}", ".agents/plugins/patrol/sidecars/fresh/sidecar.json": "schedule"}
	for name, c := range map[string]struct {
		part, folder string
		want         map[string]string
	}{
		"hook":           {part: "guard", want: map[string]string{hooksFile: `"fresh"`, casesFile: "hook: fresh", settingsFile: "/fresh/Stop"}},
		"skill":          {part: "verify", want: ofSkill},
		"skill's folder": {folder: ".agents/skills/verify", want: ofSkill},
		"sidecar":        {part: "nightly", want: ofSidecar},
		"sidecar folder": {folder: ".agents/plugins/patrol/sidecars/nightly", want: ofSidecar},
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, setup{files: namedFiles, capabilities: richEditor})
			var edit workspaceEdit
			if c.folder != "" {
				e.request("workspace/willRenameFiles", e.renaming(c.folder, c.folder+"/../fresh"), &edit)
			} else {
				params := e.at(casesFile, c.part)
				params["newName"] = " "
				e.wantError(e.send("textDocument/rename", params), "cannot be")
				params["newName"] = "fresh"
				e.request("textDocument/rename", params, &edit)
			}
			e.apply(&edit)
			if c.folder != "" {
				e.rename(c.folder, c.folder+"/../fresh")
			}
			if moved, ok := e.buffers[e.uri(skillFile)]; ok {
				e.writeFile(".agents/skills/fresh/SKILL.md", moved)
			}
			for file, part := range c.want {
				wantAll(t, e.text(file), part)
			}
		})
	}
}

func TestTreeSaysWhatLoadsAndWhyNot(t *testing.T) {
	ownUserFolders(t)
	e := start(t, setup{files: map[string]string{hooksFile: goodHooks, gateFile: goodGate, ruleFile: "Be brief.\n"}})
	var report string
	e.execute(&report, "aglint.showLoaded")
	wantAll(t, report, "Skipped\n  rule style.md: ", "frontmatter", "Loads\n  hook\n    hook guard: PreToolUse")
}

func TestFixingInBulkIsOneEdit(t *testing.T) {
	const listed = "---\nname: NAME\ndescription: Tests things.\ntools: Read, Bash\n---\nTest it.\n"
	files := map[string]string{hooksFile: misspeltHooks, gateFile: goodGate, "sub/" + hooksFile: misspeltHooks, "sub/" + gateFile: goodGate}
	for _, name := range []string{"a", "b"} {
		files[".agents/agents/"+name+".md"] = strings.Replace(listed, "NAME", name, 1)
	}
	inBothEditors(t, files, func(t *testing.T, e *editor) {
		e.accept(e.action(".agents/agents/a.md", "Fix all 2 of agent-list-string in the workspace"))
		e.want(".agents/agents/b.md")
		e.want(hooksFile, "hook-event-unknown")
		e.execute(nil, "aglint.fix")
		e.want("sub/" + hooksFile)
		e.execute(nil, "aglint.fix")
		if len(e.got("workspace/applyEdit")) != 2 || !e.hasGot("window/showMessage", "2 findings in 2 files") || !e.hasGot("window/showMessage", "no safe fix") {
			t.Errorf("the server sent %s", e.sent)
		}
	})
}

func TestTurningARuleOff(t *testing.T) {
	const other = ".agents/rules/other.md"
	for _, settings := range []string{"", "{version: 1}", "rules:\n  json-syntax: note\noverrides:\n- paths: [a]\n  rules: {}\n", "rules: {rule-trigger-missing: note}\n"} {
		e := start(t, setup{files: map[string]string{ruleFile: "Be brief.\n", other: "Be kind.\n", settingsFile: settings}})
		e.accept(e.action(ruleFile, "Turn off rule-trigger-missing for this file"))
		e.want(ruleFile)
		e.open(settingsFile)
		e.accept(e.action(other, "Turn off rule-trigger-missing for this workspace"))
		e.want(other)
		e.want(settingsFile)
	}
}

func TestRemediesSelectWhatIsLeftToWrite(t *testing.T) {
	for title, c := range map[string]struct{ file, content, selected string }{
		`Add "globs"`:                   {ruleFile, "---\ntrigger: glob\n---\nBe brief.\n", "**/*.go"},
		`Add "description"`:             {ruleFile, "---\ndescription:\ntrigger: model_decision\n---\nBe brief.\n", "When the rule applies"},
		"Suppress skill-link-broken":    {skillFile, goodSkill + "[a](missing.md)\n", "TODO say why"},
		"Suppress hook-script-missing":  {hooksFile, goodHooks, "TODO say why"},
		"Create .agents/skills/verify/": {skillFile, goodSkill + "[a](references/a.md)\n", ""},
	} {
		e := start(t, setup{files: map[string]string{c.file: c.content}, capabilities: richEditor})
		e.accept(e.action(c.file, title))
		if e.want(c.file); e.under(e.lastShown().URI, e.lastShown().Selection) != c.selected {
			t.Errorf("%s selects %+v", title, e.lastShown())
		}
	}
}

func TestLooseSidecarMovesIntoAPlugin(t *testing.T) {
	const loose, moved = ".agents/sidecars/nightly/sidecar.json", ".agents/plugins/scheduled/sidecars/nightly/sidecar.json"
	e := start(t, setup{files: map[string]string{loose: goodSidecar}})
	e.accept(e.action(loose, "Move the sidecar into a plugin"))
	e.want(loose)
	if e.want(moved); e.text(moved) != goodSidecar || !strings.Contains(e.text(".agents/plugins/scheduled/plugin.json"), "scheduled") {
		t.Errorf("the sidecar is %q", e.text(moved))
	}
}

func TestCompletionFitsTheFile(t *testing.T) {
	e := start(t, setup{capabilities: richEditor})
	for _, c := range []struct{ file, content, label, want string }{
		{hooksFile, "{\n  \"a\": {},\n  |\n}", "new Stop hook", "{\n  \"Stop\""},
		{ruleFile, "---\ntrigger: glob\ngl|\n---\n", "globs", "globs: '$1'"},
		{casesFile, "cases:\n  - event: Stop\n    expect:\n      |\n", "decision", "decision"},
		{casesFile, "cases:\n  - event: Stop\n    expect:\n      |\n", "never-ran", ""},
		{casesFile, "cases:\n  - event: Stop\n    |\n", "transcript", ""},
		{casesFile, "cases:\n  - {run: ls, expect: {|}}\n", "golden", "golden"},
	} {
		e.openWith(c.file, strings.Replace(c.content, "|", "", 1))
		params := e.about(c.file)
		params["position"] = e.positionIn(c.content, strings.Index(c.content, "|"))
		var list struct {
			Items []struct {
				Label    string
				TextEdit textEdit
			}
		}
		e.request("textDocument/completion", params, &list)
		got := ""
		for _, item := range list.Items {
			if item.Label == c.label {
				got = item.TextEdit.NewText
			}
		}
		if len(list.Items) == 0 || !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("in %q, %s inserts %q", c.content, c.label, got)
		}
	}
}
