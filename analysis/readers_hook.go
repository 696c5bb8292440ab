package analysis

import "github.com/aglint/aglint/internal/model"

var hookReaders = []model.Reader{}
