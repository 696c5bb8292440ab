package scaffold

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

const commandTool = "run_command"

// hookKinds has the entry in hooks.json of each kind of hook. COMMAND stands for the command that runs its script.
var hookKinds = map[string]string{
	Guard:    `"PreToolUse": [` + "\n" + `  {"matcher": "` + commandTool + `", "hooks": [{"command": "COMMAND", "timeout": 10}]}` + "\n]",
	StopGate: `"Stop": [{"command": "COMMAND", "timeout": 120}]`,
	Notifier: `"Stop": [{"command": "COMMAND", "timeout": 10}]`,
}

// IsHook reports whether one of Kinds is a hook.
func IsHook(kind string) bool { return hookKinds[kind] != "" }

// Languages lists those that a hook can be made in.
var Languages = []string{"sh", "python", "node"}

// interpreter returns the program that runs the hook's script, and the ending of the script's name.
func (r Request) interpreter(target *antigravity.Target) (program, ending string, err error) {
	language := cmp.Or(r.Language, "python")
	if r.Language == "" && target.OnWindows() {
		language = "node" // Python has no one name on every system
	}
	if ending, ok := map[string]string{"sh": ".sh", "python": ".py", "node": ".mjs"}[language]; ok {
		return target.Interpreter(ending), ending, nil
	}
	return "", "", fmt.Errorf("cannot write a hook in %s; choose %s", text.Quote(language), text.List(Languages, "or"))
}

func (r Request) hookFiles(s session.Session, root string) ([]disk.Change, error) {
	program, ending, err := r.interpreter(s.TargetIn(r.Workspace))
	if err != nil {
		return nil, err
	}
	if antigravity.EventNamed(r.Name) != nil || slices.Contains([]string{"hooks", "enabled"}, r.Name) {
		return nil, fmt.Errorf("%q has a meaning of its own in hooks.json; choose another name", r.Name)
	}
	script := "hooks/" + r.Name + ending
	entry := "{\n" + indented(strings.Replace(hookKinds[r.Kind], "COMMAND", program+" "+script, 1), "  ") + "\n}"
	wiring, err := addHook(s, r, filepath.Join(root, "hooks.json"), tree.QuoteJSON(r.Name)+": "+entry)
	return []disk.Change{
		{Path: filepath.Join(root, filepath.FromSlash(script)), New: template(r.Kind + ending), Executable: true},
		wiring,
		{Path: filepath.Join(root, "hooks", r.Name+".agtest.yaml"), New: strings.ReplaceAll(template(r.Kind+".yaml"), "NAME", tree.ScalarYAML(r.Name))},
	}, err
}

func indented(lines, indent string) string {
	return indent + strings.ReplaceAll(lines, "\n", "\n"+indent)
}

func addHook(s session.Session, r Request, path, member string) (disk.Change, error) {
	shown, result, alone := disk.Display(r.Workspace, path), s.Result(path), "{\n"+indented(member, "  ")+"\n}\n"
	switch {
	case result == nil && s.FS().Stat(path).Exists():
		return disk.Change{}, fmt.Errorf("%s is excluded from the checks, so aglint cannot add to it", shown)
	case result == nil:
		return disk.Change{Path: path, New: alone}, nil
	}
	f := result.File
	saved := f.Saved()
	switch {
	case f.ReadError == nil && strings.TrimSpace(f.Text) == "":
		return disk.Change{Path: path, New: alone, Old: &saved}, nil
	case f.Hooks() == nil || f.Hooks().Discarded || !f.Tree().Is(tree.Object):
		return disk.Change{}, fmt.Errorf("%s has a mistake that makes Antigravity discard it, so a new hook would never run; run aglint to see it", shown)
	case f.Tree().Get(r.Name) != nil:
		return disk.Change{}, fmt.Errorf("%s has a hook named %q already; choose another name", shown, r.Name)
	}
	return disk.Change{Path: path, New: f.BOM + text.Apply(f.Text, []text.Edit{f.Doc.AppendLines(f.Tree(), member)}), Old: &saved}, nil
}
