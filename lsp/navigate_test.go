package lsp

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const checklistFile = ".agents/skills/verify/references/checklist.md"

var linkedFiles = map[string]string{
	hooksFile:     goodHooks,
	gateFile:      goodGate,
	skillFile:     goodSkill + "See 😀 [the list](references/checklist.md), [the gate](../../gate.sh) and [a site](https://example.com/a.md).\n",
	checklistFile: "# Checklist\n",
}

func TestDefinitionAndLinks(t *testing.T) {
	e := start(t, setup{files: linkedFiles})
	for part, want := range map[string][]location{"ate.sh": {{URI: e.uri(gateFile)}}, `"sh `: {{URI: e.uri(gateFile)}}, "matcher": nil} {
		var got []location
		if e.request("textDocument/definition", e.at(hooksFile, part), &got); !slices.Equal(got, want) {
			t.Errorf("%q leads to %v, want %v", part, got, want)
		}
	}

	for part, want := range map[string][]location{"the gate": {{URI: e.uri(gateFile)}}, " and [a site": nil} {
		var got []location
		if e.request("textDocument/definition", e.at(skillFile, part), &got); !slices.Equal(got, want) {
			t.Errorf("%q leads to %v, want %v", part, got, want)
		}
	}

	e.openWith(skillFile, e.text(skillFile)+"[gone](missing.md)\n")
	var links []struct {
		Range  region
		Target string
	}
	e.request("textDocument/documentLink", e.about(skillFile), &links)
	got := map[string]string{}
	for _, link := range links {
		got[e.under(skillFile, link.Range)] = link.Target
	}
	if diff := cmp.Diff(map[string]string{"references/checklist.md": e.uri(checklistFile), "../../gate.sh": e.uri(gateFile)}, got); diff != "" {
		t.Errorf("links (-want +got):\n%s", diff)
	}
}

func TestReferencesFromAScriptOrFromItsName(t *testing.T) {
	e := start(t, setup{files: linkedFiles})
	for name, part := range map[string]string{gateFile: "echo", hooksFile: "gate.sh"} {
		var places []location
		e.request("textDocument/references", e.at(name, part), &places)
		var got []string
		for _, place := range places {
			got = append(got, e.under(place.URI, place.Range))
		}
		if want := []string{"gate.sh", "../../gate.sh"}; !slices.Equal(got, want) {
			t.Errorf("from %s, the references are %q", name, got)
		}
	}
}

func TestRenamingAScriptUpdatesTheCasesThatRunIt(t *testing.T) {
	const cases = "version: 1\ncases:\n  - name: it ends well\n    run: sh .agents/gate.sh -v\n    expect: {exit: 0}\n"
	e := start(t, setup{files: map[string]string{"a.agtest.yaml": cases, gateFile: goodGate}})
	e.open("a.agtest.yaml")
	var edit struct{ Changes map[string][]textEdit }
	e.request("workspace/willRenameFiles", object{"files": []object{{"oldUri": e.uri(gateFile), "newUri": e.uri("bin/guard.sh")}}}, &edit)
	e.edit(e.uri("a.agtest.yaml"), edit.Changes[e.uri("a.agtest.yaml")])
	if got := e.text("a.agtest.yaml"); !strings.Contains(got, "run: sh bin/guard.sh -v\n") {
		t.Errorf("the case file is %q", got)
	}
}

type symbol struct {
	Name, ContainerName string
	Children            []symbol
}

func TestSymbols(t *testing.T) {
	inBothEditors(t, map[string]string{hooksFile: goodHooks[:len(goodHooks)-4]}, func(t *testing.T, e *editor) {
		var symbols []symbol
		e.request("textDocument/documentSymbol", e.about(hooksFile), &symbols)
		want := "[{guard  []} {PreToolUse guard []} {run_command PreToolUse []} {matcher run_command []} {hooks run_command []} {sh gate.sh hooks []}]"
		if e.capabilities != "" {
			want = "[{guard  [{PreToolUse  [{run_command  [{matcher  []} {hooks  [{sh gate.sh  []}]}]}]}]}]"
		}
		if got := fmt.Sprint(symbols); got != want {
			t.Errorf("the symbols of half-typed text are\n%s, want\n%s", got, want)
		}
	})
}

func TestRenamingFilesKeepsReferencesRight(t *testing.T) {
	for name, c := range map[string]struct{ command, from, to, want, wantLink string }{
		"script":         {"sh gate.sh", gateFile, ".agents/hooks/guard.sh", "sh hooks/guard.sh", "(../../hooks/guard.sh)"},
		"leading dot":    {"./gate.sh", gateFile, ".agents/guard.sh", `"./guard.sh"`, "(../../guard.sh)"},
		"upwards":        {"./gate.sh", gateFile, "gate.sh", `"../gate.sh"`, "(../../../gate.sh)"},
		"with a space":   {"sh gate.sh", gateFile, ".agents/my gate.sh", `sh \"my gate.sh\"`, "(../../my%20gate.sh)"},
		"folder":         {"sh gate.sh", ".agents/skills/verify/references", ".agents/skills/verify/docs", "sh gate.sh", "(docs/checklist.md)"},
		"all together":   {"sh gate.sh", ".agents", "_agents", "sh gate.sh", "(../../gate.sh)"},
		"the file moves": {"sh gate.sh", ".agents/skills/verify", ".agents/skills/group/verify", "sh gate.sh", "(../../../gate.sh)"},
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, setup{files: linkedFiles})
			e.openWith(hooksFile, strings.Replace(goodHooks, "sh gate.sh", c.command, 1))
			var edit *workspaceEdit
			if e.request("workspace/willRenameFiles", e.renaming(c.from, c.to), &edit); edit != nil {
				e.apply(edit)
			}
			if !strings.Contains(e.text(hooksFile), c.want) || !strings.Contains(e.text(skillFile), c.wantLink) {
				t.Errorf("want %s and %s in\n%s%s", c.want, c.wantLink, e.text(hooksFile), e.text(skillFile))
			}
		})
	}
}

func TestRenamingAFolderKeepsItsSettings(t *testing.T) {
	const settings = "overrides:\n  - {paths: [\"%s/**\", \"**/verify/*.md\"], rules: {skill-body-empty: note}}\nignore:\n  - {rule: skill-link-broken, path: \"%s/SKILL.md\", reason: built}\n"
	const from, to = ".agents/skills/verify", ".agents/skills/check"
	files := maps.Clone(linkedFiles)
	files[".aglint.yaml"] = fmt.Sprintf(settings, from, from)
	e := start(t, setup{files: files, capabilities: richEditor})
	var edit workspaceEdit
	e.request("workspace/willRenameFiles", e.renaming(from, to), &edit)
	if e.apply(&edit); e.text(".aglint.yaml") != fmt.Sprintf(settings, to, to) {
		t.Errorf("the settings are\n%s", e.text(".aglint.yaml"))
	}
}

func TestRenameFromAReference(t *testing.T) {
	e := start(t, setup{files: linkedFiles, capabilities: richEditor})
	params := e.at(hooksFile, "gate.sh")
	var prepared struct{ Placeholder string }
	if e.request("textDocument/prepareRename", params, &prepared); prepared.Placeholder != "gate.sh" {
		t.Errorf("the placeholder is %q", prepared.Placeholder)
	}
	for newName, want := range map[string]string{"hooks.json": "exists already", "../../away.sh": "outside the workspace"} {
		params["newName"] = newName
		e.wantError(e.send("textDocument/rename", params), want)
	}

	params["newName"] = "hooks/guard.sh"
	var edit workspaceEdit
	e.request("textDocument/rename", params, &edit)
	e.apply(&edit)
	e.want(hooksFile)
	if e.want(skillFile); e.text(".agents/hooks/guard.sh") != goodGate {
		t.Error("the script did not move")
	}
}
