package policy

import (
	"fmt"

	"github.com/aglint/aglint/analysis/internal/syntax/python"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// syntaxError blames the file, unless its line looks like syntax that came after the Python which read it.
func syntaxError(err *python.SyntaxError) *model.Policies {
	message := &model.Message{Span: err.Span}
	if err.NeedsMinor > 0 {
		message.Text = fmt.Sprintf("could not check the file, since this line seems to need Python 3.%d", err.NeedsMinor)
		message.Help = "put a newer python3 first on PATH, outside the workspace"
		return &model.Policies{Skipped: message}
	}
	message.Text = "the file is not valid Python, so it cannot be imported: " + text.Printable(text.Shorten(text.Mask(err.Message), 200))
	message.Help = "if it is written for a newer Python than the python3 on PATH, put that one first"
	return &model.Policies{Syntax: message}
}
