package analysis

import "github.com/aglint/aglint/internal/model"

var markdownReaders = []model.Reader{}
