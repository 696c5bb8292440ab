package ide

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Change is an edit of one file, which may leave something for the user to write.
type Change struct {
	Path        string // the file may not exist yet
	BOM, Before string // its byte order mark and its text
	Edit        text.Edit
	IsComment   bool   // it suppresses a finding in that finding's own file
	Placeholder string // the part of the new text to replace, or ""
}

// After returns the changed text.
func (c Change) After() string { return text.Apply(c.Before, []text.Edit{c.Edit}) }

// Selection returns where After has the placeholder. Without one, it is the end of the new text.
func (c Change) Selection() text.Span {
	at := max(0, strings.LastIndex(strings.TrimRight(c.Edit.New, "\r\n"), c.Placeholder))
	return text.Span{End: len(c.Placeholder)}.Shift(c.Edit.Span.Start + at)
}

// CompleteTrigger adds the key that a rule's trigger needs, with a value that only the author can know.
func CompleteTrigger(f *model.File, finding *lint.Finding) (title string, c Change, ok bool) {
	if finding.Rule != "rule-trigger-incomplete" || len(finding.Fixes) > 0 {
		return "", c, false
	}
	key := "globs"
	if c = (Change{Path: f.Path, BOM: f.BOM, Before: f.Text, Placeholder: "**/*.go"}); f.Rule().Trigger != antigravity.OnGlob {
		key, c.Placeholder = "description", "When the rule applies"
	}
	member := key + `: "` + c.Placeholder + `"`
	if c.Edit = f.Doc.Append(f.Tree(), member); f.Tree().Get(key) != nil {
		c.Edit = text.Edit{Span: f.Tree().Get(key).Whole(), New: member}
	}
	return "Add " + text.Quote(key), c, true
}

// TurnOff returns the change to a file's settings that turns a rule off for it, or for all the files that they cover.
func TurnOff(f *model.File, settings *config.Config, files model.FS, rule string, everywhere bool) (Change, bool) {
	change, glob, ok := settingsFor(f, settings, files)
	switch setting := parseSettings(change.Before).Root.Get("rules").Get(rule); {
	case !ok || f.Kind == model.KindConfig:
		return change, false
	case !everywhere:
		ok = change.add("overrides", tree.Array, []string{"paths: [" + glob + "]", "rules: {" + rule + `: "off"}`})
	case setting != nil:
		change.Edit = text.Edit{Span: setting.Whole(), New: rule + `: "off"`}
	default:
		ok = change.add("rules", tree.Object, []string{rule + `: "off"`})
	}
	return change, ok
}

// settingsFor returns a change, still without its edit, of the settings that cover f, and how they would name f.
func settingsFor(f *model.File, settings *config.Config, files model.FS) (c Change, glob string, ok bool) {
	c.Path = cmp.Or(settings.Path, disk.Child(f.Workspace, config.FileName))
	rel, inside := disk.Inside(filepath.Dir(c.Path), f.Path)
	saved, err := files.Read(c.Path)
	c.BOM, c.Before = text.CutBOM(saved)
	return c, tree.ScalarYAML(escapeGlob(rel)), inside && (err == nil || disk.IsAbsent(err))
}

// add makes the edit that adds to a key of the settings: one member to an object, or an object with several to a list.
// It reports false if the settings are too broken for that.
func (c *Change) add(key string, kind tree.Kind, members []string) bool {
	src, doc := c.Before, parseSettings(c.Before)
	holder, newline := doc.Root.Get(key), text.Newline(src)
	inFlow, whole, inBlock := members[0], "{"+members[0]+"}", newline+"  "+members[0]
	if kind == tree.Array {
		inFlow = "{" + strings.Join(members, ", ") + "}"
		whole, inBlock = "["+inFlow+"]", newline+"  - "+strings.Join(members, newline+"    ")
	}
	switch {
	case holder.Is(kind) && holder.Style == tree.Plain:
		last := holder.Items[len(holder.Items)-1].Whole().Start
		c.Edit = doc.Append(holder, strings.Join(members, newline+strings.Repeat(" ", last-text.LineAt(src, last).Start)))
	case holder.Is(kind):
		c.Edit = doc.Append(holder, inFlow)
	case holder != nil:
		c.Edit = text.Insert(text.LineAt(src, holder.Key.Span.End).End, inBlock)
	case doc.Root.Is(tree.Object) && doc.Root.Style != tree.Plain:
		c.Edit = doc.Append(doc.Root, key+": "+whole)
	case src == "":
		c.Edit = text.Insert(0, "version: 1"+newline+key+":"+inBlock+newline)
	case strings.HasSuffix(src, "\n"):
		c.Edit = text.Insert(len(src), key+":"+inBlock+newline)
	default:
		c.Edit = text.Insert(len(src), newline+key+":"+inBlock+newline)
	}
	size := func(n *tree.Node) int { return len(n.Elements()) + len(n.Members()) }
	after := parseSettings(c.After())
	return len(after.Errors) == 0 && size(after.Root.Get(key)) == size(holder)+1
}

func parseSettings(src string) *tree.Doc {
	return tree.ParseYAML(src, text.Span{End: len(src)})
}
