package analysis

import (
	"github.com/aglint/aglint/analysis/internal/casefile"
	"github.com/aglint/aglint/internal/caseformat"
	"github.com/aglint/aglint/internal/model"
)

var caseReaders = []model.Reader{{Kind: model.KindCases, Format: caseformat.Format(), Parse: casefile.Parse}}
