package analysis

import (
	"slices"

	"github.com/aglint/aglint/internal/config"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

// readers returns the parser of each kind of file. The settings' shape names the rules.
func readers(rules []*lint.Rule) []model.Reader {
	return slices.Concat(hookReaders, markdownReaders, configReaders, caseReaders, policyReaders, suiteReaders,
		[]model.Reader{{Kind: model.KindSettings, Format: config.Format(rules), Parse: config.Parse}})
}
