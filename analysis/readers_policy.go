package analysis

import (
	"github.com/aglint/aglint/analysis/internal/policy"
	"github.com/aglint/aglint/internal/host"
	"github.com/aglint/aglint/internal/model"
)

var policyReaders = []model.Reader{{Kind: model.KindPolicy, Format: host.PolicyFormat, Batch: policy.ParseAll}}
