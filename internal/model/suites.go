package model

import (
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/suite"
)

// Suites is an agent-test-suites.json.
type Suites struct {
	Base string // the folder in which the runner starts, and keeps its reports
	All  []*Suite
}

// Suite is one list of cases.
type Suite struct {
	Node    *tree.Node
	Entries []*SuiteEntry
}

// SuiteEntry is one case of a suite.
type SuiteEntry struct {
	Node     *tree.Node
	ID       string     // as the runner writes it
	Case     *Reference // nil when there is none
	Required bool
}

// Suites returns the file's suites, or nil for another kind.
func (f *File) Suites() *Suites { return contentAs[*Suites](f) }

// SuiteCaseText is the Markdown that tells an agent what to test.
type SuiteCaseText struct {
	Placeholders []text.Span // left over from the template
}

// SuiteCaseText returns the file's case, or nil for another kind.
func (f *File) SuiteCaseText() *SuiteCaseText { return contentAs[*SuiteCaseText](f) }

// SuiteReport returns the status lines of a report.
func (f *File) SuiteReport() suite.Report { return contentAs[suite.Report](f) }
