package agtest

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// Printer writes results for a person as they come. It is a Progress.
type Printer struct {
	Out     io.Writer
	Palette output.Palette
	Live    bool // Out is a terminal, whose last line can say what is running

	path    string
	cause   string // of the last case, if it was blocked
	waiting bool
	err     error
}

func (p *Printer) printf(format string, args ...any) {
	if p.waiting {
		p.waiting, format = false, "\r\x1b[K"+format
	}
	if _, err := fmt.Fprintf(p.Out, format, args...); p.err == nil {
		p.err = err
	}
}

// Waiting shows which case the output is waiting for.
func (p *Printer) Waiting(name string, done, total int) {
	const longestName = 30 // a line that wraps could not be erased
	if p.Live {
		p.printf("%s", p.Palette.Dim(fmt.Sprintf("  %d/%d %s", done+1, total, text.Shorten(text.Printable(name), longestName))))
		p.waiting = true
	}
}

// Ended writes one result, under the name of its file.
func (p *Printer) Ended(r Result) {
	const indent, slow = "           ", 500 * time.Millisecond
	if r.Path != p.path {
		if p.path != "" {
			p.printf("\n")
		}
		p.path = r.Path
		p.printf("%s\n", p.Palette.Bold(text.Printable(r.Path)))
	}
	took := ""
	if r.Duration >= slow {
		took = p.Palette.Dim(" (" + seconds(r.Duration) + ")")
	}
	p.printf("  %s  %s%s\n", p.status(r.Status), text.Printable(r.Name), took)
	isBlocked := r.Status == model.CaseBlocked
	if r.Message != "" && (!isBlocked || r.Message != p.cause) { // a missing sandbox blocks every case, and is said once
		p.printf("%s%s\n", indent, r.Message)
	}
	if p.cause = ""; isBlocked {
		p.cause = r.Message
	}
	for _, line := range r.Details {
		p.printf("%s  %s\n", indent, line)
	}
	for _, path := range r.Updated {
		p.printf("%s%s %s\n", indent, p.Palette.Cyan("updated"), text.Printable(path))
	}
	if r.Status == model.CaseFailed {
		p.printf("%s%s\n", indent, p.Palette.Dim("at "+r.place()))
	}
}

func (r *Result) place() string {
	return fmt.Sprintf("%s:%d:%d", text.Printable(r.Path), r.At.Line+1, r.At.Column+1)
}

func (p *Printer) status(status model.CaseStatus) string {
	switch status {
	case model.CaseFailed:
		return p.Palette.Red("FAIL   ")
	case model.CaseBlocked:
		return p.Palette.Yellow("BLOCKED")
	}
	return p.Palette.Green("pass   ")
}

// Close ends the output with a summary of the report, which is nil if the run did not finish.
func (p *Printer) Close(r *Report) error {
	if r == nil {
		p.printf("")
		return p.err
	}
	p.printf("\n")
	p.recap(r)
	if r.Coverage != nil {
		p.printf("%s\n\n", strings.Join(r.Coverage.Lines(p.Palette.Yellow), "\n"))
	}
	if r.Isolation != "" {
		p.printf("%s\n", p.Palette.Dim("Isolation: "+r.Isolation))
	}
	var counts []string
	add := func(status model.CaseStatus, word string, paint func(string) string) {
		if n := r.Count(status); n > 0 {
			counts = append(counts, paint(fmt.Sprintf("%d %s", n, word)))
		}
	}
	add(model.CaseFailed, "failed", p.Palette.Red)
	add(model.CaseBlocked, "blocked", p.Palette.Yellow)
	add(model.CasePassed, "passed", p.Palette.Green)
	p.printf("%s: %s in %s\n", text.Count(len(r.Results), "case"), strings.Join(counts, ", "), seconds(r.Duration))
	return p.err
}

// recap repeats what did not pass, where it may have scrolled away.
func (p *Printer) recap(r *Report) {
	const screenful = 20
	if len(r.Results) <= screenful || r.Count(model.CasePassed) == len(r.Results) {
		return
	}
	for i := range r.Results {
		if one := &r.Results[i]; one.Status != model.CasePassed {
			p.printf("%s  %s %s\n", p.status(one.Status), text.Printable(one.Name), p.Palette.Dim(one.place()))
		}
	}
	p.printf("\n")
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2fs", d.Seconds()) }
