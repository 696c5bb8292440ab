package skill

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules/internal/shared"
)

var skillScriptMissing = &lint.Rule{
	Name:     "skill-script-missing",
	Summary:  "skill names a script that does not exist",
	Severity: lint.Error,
	Kinds:    model.KindSkill | model.KindSkillPage,
	Run:      func(p *lint.Pass) { reportAbsent(p, model.ScriptReference) },
}

var skillLinkBroken = &lint.Rule{
	Name:     "skill-link-broken",
	Summary:  "skill links to a file that does not exist",
	Severity: lint.Warning,
	Kinds:    model.KindSkill | model.KindSkillPage,
	Run: func(p *lint.Pass) {
		reportAbsent(p, model.LinkReference)
		reportDisplaced(p, false, "works only where the skill was first installed")
	},
}

var skillPathForeign = skillRule("skill-path-foreign", "skill names its own file through another tool's folder or variable", lint.Warning, func(p *lint.Pass) {
	reportDisplaced(p, true, "works only in another tool, so the agent cannot find it")
})

const mostRelated = 5

// reportDisplaced gives one finding, since all such paths of a skill have one cause.
func reportDisplaced(p *lint.Pass, inCode bool, fault string) {
	var f lint.Finding
	for _, path := range p.Skill().Displaced {
		own := text.Quote(path.Own)
		target := own
		if path.Own == "." {
			target = "the skill's folder"
		}
		switch {
		case path.InCode != inCode:
			continue
		case f.Fixes == nil:
			f.Span, f.Message, f.Help = path.Span, "this path to "+target+" "+fault, "write "+own+", which works wherever the skill is installed"
			f.Fixes = lint.UnsafeFix("Write the paths from the skill's folder")
		case len(f.Related) < mostRelated:
			f.Related = append(f.Related, lint.Related{Span: path.Span, Message: "the same goes for " + target})
		}
		f.Fixes[0].Edits = append(f.Fixes[0].Edits, text.Edit{Span: path.Span, New: path.Own})
	}
	if f.Fixes != nil {
		p.Report(f)
	}
}

func reportAbsent(p *lint.Pass, role model.ReferenceRole) {
	for i, absent := range p.Skill().Absent {
		ref := absent.Mentions[0]
		if ref.Role != role {
			continue
		}
		f := absenceFinding(p, absent)
		for _, again := range absent.Mentions[1:min(len(absent.Mentions), 1+mostRelated)] {
			f.Related = append(f.Related, lint.Related{Span: again.Span, Message: "it is named here too"})
		}
		if i < shared.MostGuessed {
			shared.SuggestPath(&f, suggestInSkill(p, ref), absent.Mentions...)
		}
		p.Report(f)
	}
}

func absenceFinding(p *lint.Pass, absent *model.Absent) lint.Finding {
	ref := absent.Mentions[0]
	f := lint.Finding{Span: ref.Span, Severity: lint.Warning, Help: "add the file, or correct the path"}
	if p.Kind == model.KindSkill && ref.Base == p.Dir() && !strings.HasPrefix(ref.Written, "../") {
		f.Help += "; it is neither in the skill's folder nor under the workspace root"
	}
	if ref.Role != model.ScriptReference {
		f.Message = text.Quote(ref.Written) + " does not exist, so the agent cannot read it"
		return f
	}
	f.Message = "the script " + text.Quote(ref.Written) + " does not exist"
	f.Actions = []lint.Action{{Kind: lint.CreateScript, Path: ref.Path}}
	if rel, _ := disk.Inside(p.Dir(), ref.Path); p.Kind == model.KindSkill && absent.Bundled && strings.HasPrefix(rel, "scripts/") {
		f.Severity, f.Message = lint.Error, f.Message+", so the agent cannot run it"
	} else if !absent.InProse && p.Scope != model.Workspace {
		f.Severity, f.Help = lint.Note, "that is fine if it belongs to the project in which the skill is used"
	}
	return f
}

// suggestInSkill looks for a typo in the path, and then for the file elsewhere in the skill.
func suggestInSkill(p *lint.Pass, ref *model.Reference) string {
	if suggestion := shared.SuggestBelow(p.FS, ref.Base, ref.Written); suggestion != "" {
		return suggestion
	}
	name, present := filepath.Base(ref.Path), p.FS.List(p.Dir())
	for _, folder := range []string{"scripts", "references", "resources", "assets", ""} {
		if !slices.Contains(present, cmp.Or(folder, name)) {
			continue
		}
		if there := filepath.Join(p.Dir(), folder, name); there != p.Path && p.FS.Stat(there).Mode.IsRegular() && p.FS.Stat(there).Exists() {
			return disk.Display(ref.Base, there)
		}
	}
	return shared.SuggestBelow(p.FS, p.Workspace, ref.Written)
}
