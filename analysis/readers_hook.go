package analysis

import (
	"github.com/aglint/aglint/analysis/internal/hooks"
	"github.com/aglint/aglint/internal/host"
	"github.com/aglint/aglint/internal/model"
)

var hookReaders = []model.Reader{{Kind: model.KindHooks, Format: host.HooksFormat, Parse: hooks.Parse}}
