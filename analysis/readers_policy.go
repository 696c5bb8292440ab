package analysis

import "github.com/aglint/aglint/internal/model"

var policyReaders = []model.Reader{}
