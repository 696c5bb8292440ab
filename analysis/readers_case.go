package analysis

import "github.com/aglint/aglint/internal/model"

var caseReaders = []model.Reader{}
