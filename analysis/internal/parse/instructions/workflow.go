package instructions

import (
	"path/filepath"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/markdown"
	"github.com/aglint/aglint/internal/model"
)

// ParseWorkflow fills in the model of a workflow.
func ParseWorkflow(f *model.File, env *model.Env) {
	items, hasSteps := markdown.Outlined(f)
	f.Content = &model.Workflow{Command: strings.TrimSuffix(filepath.Base(f.Path), ".md"), HasSteps: hasSteps}
	// The workflows of a folder are made duplicates, so that only the first says that they are deprecated.
	f.Name = f.Dir()
	for _, item := range items {
		addLink(f, env, item)
	}
}
