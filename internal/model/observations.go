package model

// Observations is what running a file's hooks or cases showed. Rules judge it.
type Observations struct {
	Handlers []*Probing // of a hooks file, in its order
	Cases    []CaseRun  // of a case file
}
