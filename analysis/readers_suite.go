package analysis

import (
	"github.com/aglint/aglint/analysis/internal/suites"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/suite"
)

var suiteReaders = []model.Reader{
	{Kind: model.KindSuites, Format: suite.ManifestFormat, Parse: suites.ParseManifest},
	{Kind: model.KindSuiteCase, Format: suite.TextFormat, Parse: suites.ParseCase},
	{Kind: model.KindSuiteReport, Format: suite.TextFormat, Parse: suites.ParseReport},
}
