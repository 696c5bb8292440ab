package model

// RunResults is what running a file's hooks or cases showed. Rules check it.
type RunResults struct {
	Handlers []*HandlerResult // of a hooks file, in its order
	Cases    []CaseRun        // of a case file
}
