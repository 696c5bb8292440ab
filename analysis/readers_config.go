package analysis

import "github.com/aglint/aglint/internal/model"

var configReaders = []model.Reader{}
