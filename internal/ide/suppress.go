package ide

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// placeholderReason is where the author's own must go.
const placeholderReason = "TODO say why"

// Suppress returns a comment above the finding where one can stand, and else an entry in the file's settings.
// Faults in the settings, and in suppressions themselves, are to be fixed instead.
func Suppress(f *model.File, settings *config.Config, files model.FS, finding *lint.Finding) (Change, bool) {
	if f.Kind == model.KindConfig || strings.HasPrefix(finding.Rule, "suppression-") {
		return Change{}, false
	}
	if edit, ok := comment(f, finding); ok {
		return Change{IsComment: true, Path: f.Path, BOM: f.BOM, Before: f.Text, Edit: edit, Placeholder: placeholderReason}, true
	}
	change, glob, ok := settingsFor(f, settings, files)
	members := []string{"rule: " + finding.Rule, "path: " + glob}
	if at := config.Pointer(f, finding); at != "" && finding.Span != (text.Span{}) {
		members = append(members, "at: "+tree.ScalarYAML(at))
	}
	change.Placeholder = placeholderReason
	ok = ok && change.add("ignore", tree.Array, append(members, "reason: "+placeholderReason))
	return change, ok
}

func escapeGlob(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(path)
}

// bodyRules measure a whole Markdown body, so a comment in it would change what they find.
var bodyRules = []string{"rule-truncated", "skill-body-empty", "skill-body-truncated", "workflow-steps-missing", "workflow-too-long"}

// comment goes above the finding's line or, for one in fenced code, above the block.
func comment(f *model.File, finding *lint.Finding) (text.Edit, bool) {
	if f.ReadError != nil || f.Format == nil || f.Format.Syntax == antigravity.JSON || finding.Span == (text.Span{}) || slices.Contains(bodyRules, finding.Rule) {
		return text.Edit{}, false
	}
	line := text.LineAt(f.Text, finding.Span.Start)
	inBody := f.Body.Len() > 0 && line.Start >= f.Body.Start
	if !inBody && !mayPrecede(f, line) {
		return text.Edit{}, false
	}
	if code, _ := f.Blocks().CodeAt(line.Start); code.Fenced {
		line = text.LineAt(f.Text, code.Span.Start)
	}
	edit := commentAbove(f, line, finding.Rule, inBody)
	return edit, suppresses(f, edit, finding)
}

// mayPrecede reports whether a # line above this one would be a comment, and not part of a value or a heading.
func mayPrecede(f *model.File, line text.Span) bool {
	if script := f.Script(); script != nil {
		before := strings.TrimRight(f.Text[:line.Start], "\r\n")
		return !strings.HasSuffix(before, `\`) && !strings.HasPrefix(line.In(f.Text), "#!") &&
			!slices.ContainsFunc(script.Texts, func(s text.Span) bool { return s.Start < line.Start && line.Start <= s.End })
	}
	if f.Format.Syntax == antigravity.Frontmatter && (line.Start < f.Frontmatter.YAML.Start || line.Start >= f.Frontmatter.YAML.End) {
		return false
	}
	first := text.Trim(f.Text, line).Start
	n := f.Tree().At(first)
	return !n.Is(tree.String) || n.Span.Start >= line.Start
}

func commentAbove(f *model.File, line text.Span, rule string, inMarkdown bool) text.Edit {
	src, words := f.Text, config.Marker+" "+rule+": "+placeholderReason
	if inMarkdown {
		words = "<!-- " + words + " -->"
	} else if script := f.Script(); script != nil {
		words = script.Comment + " " + words
	} else {
		words = "# " + words
	}
	return text.Insert(line.Start, text.Indent(src, line.Start)+words+text.Newline(src))
}

// suppresses asks the reader of comments itself.
func suppresses(f *model.File, insertion text.Edit, finding *lint.Finding) bool {
	after, shifted, n := *f, *finding, len(insertion.New)
	after.Text, shifted.Span = text.Apply(f.Text, []text.Edit{insertion}), finding.Span.Shift(n)
	if f.Body.Len() > 0 && insertion.Span.Start >= f.Body.Start {
		after.Body.End += n
	} else {
		after.Body = f.Body.Shift(n)
	}
	return config.Suppress(config.Comments(&after, []*lint.Rule{{Name: finding.Rule}}), &shifted)
}
