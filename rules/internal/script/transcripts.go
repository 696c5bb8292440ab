package script

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

var stepType = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:type|role)\\?"[^"]{1,20}"(\w+)`) })

func checkTranscripts(t *traced) {
	if slices.ContainsFunc(t.Strings, func(s string) bool {
		return slices.ContainsFunc(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' }), antigravity.IsStepWord)
	}) {
		return
	}
	const shape = `a step has "type", such as "USER_INPUT" or "PLANNER_RESPONSE", with "content" and "tool_calls" beside it`
	for _, test := range t.Comparisons {
		word := test.Value
		if found := stepType().FindStringSubmatch(word); found != nil {
			word = found[1]
		} else if key := model.LastKey(test.Path); key != "type" && key != "role" {
			continue
		}
		if right := antigravity.StepTypeFor(word); test.In == model.InTranscript && right != "" {
			f := lint.Finding{Message: "no step of Antigravity's transcript is marked " + text.Quote(word) + ", so this test is never true", Help: shape}
			if test.Path == "type" && word != "tool_use" {
				f.Fixes = t.changeTo(test.Site, word, right, false)
			}
			t.report(test.Site, "shape", f)
		}
	}
	for _, read := range t.Fields {
		if read.In == model.InTranscript && antigravity.IsForeignStepField(read.Path) && !t.readsStepContent() {
			t.report(read.Site, "shape", lint.Finding{Message: "no step of Antigravity's transcript has " + text.Quote(read.Path) + ", so the script finds nothing", Help: shape})
		}
	}
}

func (t *traced) readsStepContent() bool {
	return slices.ContainsFunc(t.Fields, func(r *model.FieldRead) bool { return r.In == model.InTranscript && r.Path == "content" })
}
