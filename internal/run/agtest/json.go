package agtest

import (
	"io"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/coverage"
)

type jsonReport struct {
	Version   int              `json:"version"`
	Cases     []jsonCase       `json:"cases"`
	Summary   jsonSummary      `json:"summary"`
	Isolation string           `json:"isolation,omitempty"`
	Coverage  *coverage.Report `json:"coverage,omitempty"`
}

type jsonCase struct {
	Name    string           `json:"name"`
	Path    string           `json:"path"`
	Line    int              `json:"line"`
	Status  model.CaseStatus `json:"status"`
	Message string           `json:"message"`
	Details []string         `json:"details,omitempty"`
	Updated []string         `json:"updated,omitempty"`
}

type jsonSummary struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Blocked int `json:"blocked"`
}

// JSON writes the report for a program.
func (r *Report) JSON(w io.Writer) error {
	out := jsonReport{
		Version: 1, Cases: []jsonCase{}, Isolation: r.Isolation, Coverage: r.Coverage,
		Summary: jsonSummary{r.Count(model.CasePassed), r.Count(model.CaseFailed), r.Count(model.CaseBlocked)},
	}
	for _, one := range r.Results {
		out.Cases = append(out.Cases, jsonCase{one.Name, one.Path, one.At.Line + 1, one.Status, one.Message, one.Details, one.Updated})
	}
	return output.JSON(w, out)
}
