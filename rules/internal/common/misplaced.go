package common

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules/internal/shared"
)

var fileMisplaced = &lint.Rule{
	Name:     "file-misplaced",
	Summary:  "file is where Antigravity does not look",
	Severity: lint.Error,
	Kinds:    model.AnyKind,
	Stage:    lint.OnFileInfo,
	Run:      checkPlace,
}

func checkPlace(p *lint.Pass) {
	m := p.Misplaced
	if m == nil || m.Layout {
		return
	}
	f := lint.Finding{Severity: lint.SeverityOf(m.Level), Message: m.Message, Help: m.Help}
	if isIncluded, isMentioned := usedByARule(p); isIncluded || isMentioned && m.Level == tree.Note {
		return
	} else if isMentioned {
		f.Severity = min(f.Severity, lint.Warning) // the agent is sent there, though the file's own trigger does nothing
	}
	switch to := shared.ShownPath(p, m.To); {
	case m.To == "":
	case p.FS.Stat(m.To).Exists() && m.Level == tree.Note:
		f.Help = "there is one in the right place too, and that one loads: " + to
	case p.FS.Stat(m.To).Exists():
		f.Help = "merge it into " + to
	case m.Move == p.Path:
		f.Help, f.Actions = "move it to "+to, []lint.Action{{Kind: lint.Move, Path: m.Move, To: m.To}}
	default:
		f.Help, f.Actions = "move its folder to "+to, []lint.Action{{Kind: lint.Move, Path: m.Move, To: m.To}}
	}
	p.Report(f)
}

// usedByARule says of a file in a subfolder of rules/ whether a rule that loads includes it, or at least names it.
func usedByARule(p *lint.Pass) (isIncluded, isMentioned bool) {
	const mostRules = 200
	container := cmp.Or(p.Plugin, p.Root)
	dir := filepath.Join(container, "rules")
	rel, isBelow := disk.Inside(dir, p.Path)
	if !isBelow || !strings.Contains(rel, "/") {
		return false, false
	}
	look := func(rule *model.File) {
		if rule != nil {
			isMentioned = isMentioned || strings.Contains(rule.Text, rel)
			isIncluded = isIncluded || slices.ContainsFunc(rule.Rule().Includes, func(i model.Include) bool { return i.Path == p.Path })
		}
	}
	for _, name := range []string{"AGENTS.md", "GEMINI.md"} {
		look(p.Load(filepath.Join(p.Workspace, name), model.KindInstructions))
		look(p.Load(filepath.Join(container, name), model.KindInstructions))
	}
	names := p.FS.List(dir)
	for _, name := range names[:min(len(names), mostRules)] {
		if strings.HasSuffix(name, ".md") {
			look(p.Load(filepath.Join(dir, name), model.KindRule))
		}
	}
	return isIncluded, isMentioned
}

var folderIncomplete = &lint.Rule{
	Name:     "folder-incomplete",
	Summary:  "plugin folder has no manifest, or skill folder has no SKILL.md",
	Severity: lint.Error,
	Kinds:    model.KindMisplaced,
	Stage:    lint.OnFileInfo,
	Run: func(p *lint.Pass) {
		if p.Misplaced != nil && p.Misplaced.Layout {
			p.Report(lint.Finding{Severity: lint.SeverityOf(p.Misplaced.Level), Message: p.Misplaced.Message, Help: p.Misplaced.Help})
		}
	},
}
