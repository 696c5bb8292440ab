package instructions

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/aglint/aglint/analysis/internal/syntax/markdown"
	"github.com/aglint/aglint/internal/base/commonmark"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// ParseWorkflow fills in the model of a workflow.
func ParseWorkflow(f *model.File, env *model.Env) {
	items := markdown.Items(f)
	f.Content = &model.Workflow{Command: strings.TrimSuffix(filepath.Base(f.Path), ".md"), HasSteps: hasSteps(f)}
	// The workflows of a folder are made duplicates, so that only the first says that they are deprecated.
	f.Name = f.Dir()
	for _, item := range items {
		addLink(f, env, item)
	}
}

var stepLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)^[ \t*_]*(?:(?:step|phase) *\d|\(?\d+[.):、])`)
})

// hasSteps reports whether the body has a heading, a list or numbered steps, or may have in a part that was not read.
func hasSteps(f *model.File) bool {
	const opening = 200 // bytes, which nearly always settle it
	for _, end := range []int{text.NextLine(f.Text, min(f.Body.Start+opening, f.Body.End)), f.Body.End} {
		if blocks := commonmark.BlocksOf(f.Text, text.Span{Start: f.Body.Start, End: end}); blocks.HasList || len(blocks.Headings) > 0 {
			return true
		}
	}
	return len(f.Unchecked) > 0 || stepLine().MatchString(f.Body.In(f.Text))
}
