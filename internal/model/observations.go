package model

// Observations is what running a file's hooks or cases showed. Rules judge it.
type Observations struct{}
