package model

import "github.com/aglint/aglint/internal/base/text"

// CaseStatus is how a case ended.
type CaseStatus string

// A case is blocked when the machine or the evidence could not decide it.
const (
	CasePassed  CaseStatus = "pass"
	CaseFailed  CaseStatus = "fail"
	CaseBlocked CaseStatus = "blocked"
)

// CaseRun is one result of a case.
type CaseRun struct {
	Name       string
	Status     CaseStatus
	Span       text.Span  // the case's name
	Cause      text.Span  // the expectation that was not met, if one stands out
	Message    string     // one line: what was expected and what happened
	Details    []string   // further lines, mostly "label: text"
	Difference Difference // zero unless two texts had to be equal

	BlockedBy string // what blocked it, in the same words for every case that it blocks; may be ""
}

// Difference is a text that a case expected, and the one that it got. An editor shows them side by side.
type Difference struct{ Expected, Actual string }
