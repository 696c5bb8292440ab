package model

import "github.com/aglint/aglint/internal/base/text"

// Suppression is an aglint-ignore comment, or an entry under "ignore" in the settings.
type Suppression struct {
	Rule   string
	Span   text.Span // the rule's name, or the marker if there is none
	Fault  string    // why it has no effect, if it is malformed
	Help   string
	Unused bool      // its rule ran on the file, and it matched nothing
	Remove text.Edit // deletes it
}
