package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// GitHub writes the workflow commands that annotate a pull request.
func GitHub(w io.Writer, r *Report) error {
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	out := bufio.NewWriter(w)
	for i := range r.Findings {
		f := &r.Findings[i]
		level := f.Severity
		if level == "note" {
			level = "notice"
		}
		fmt.Fprintf(out, "::%s file=%s,line=%d,endLine=%d", level, property.Replace(text.Printable(f.Path)), f.Start.Line, f.End.Line)
		if f.Start.Line == f.End.Line { // GitHub refuses columns on a range of lines
			fmt.Fprintf(out, ",col=%d,endColumn=%d", f.Start.Column, f.End.Column)
		}
		fmt.Fprintf(out, ",title=%s::%s\n", f.Rule, data.Replace(f.explanation()))
	}
	return out.Flush()
}

// explanation is the message with its details and help, a printable line each.
func (f *Finding) explanation() string {
	lines := slices.Concat([]string{f.Message}, f.Details, f.helpLines())
	for i, line := range lines {
		lines[i] = text.Printable(line)
	}
	return strings.Join(lines, "\n")
}
