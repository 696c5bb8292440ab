package agtest

import (
	"bufio"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// JUnit writes the report as JUnit XML: a suite for each file, in which a blocked case is a skipped one.
func (r *Report) JUnit(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"aglint\" %s>\n", r.totals())
	for rest := r.Results; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(one Result) bool { return one.Path != rest[0].Path })
		if end < 0 {
			end = len(rest)
		}
		suite := Report{Results: rest[:end], Isolation: r.Isolation}
		suite.writeSuite(out)
		rest = rest[end:]
	}
	fmt.Fprintln(out, "</testsuites>")
	return out.Flush()
}

func (r *Report) totals() string {
	return fmt.Sprintf(`tests="%d" failures="%d" errors="0" skipped="%d" %s`,
		len(r.Results), r.Count(model.CaseFailed), r.Count(model.CaseBlocked), timeAttribute(r.Duration))
}

func timeAttribute(d time.Duration) string { return fmt.Sprintf(`time="%.3f"`, d.Seconds()) }

func (r *Report) writeSuite(out io.Writer) {
	for i := range r.Results {
		r.Duration += r.Results[i].Duration
	}
	path := escapeXML(r.Results[0].Path)
	fmt.Fprintf(out, "  <testsuite name=\"%s\" %s>\n", path, r.totals())
	if r.Isolation != "" {
		fmt.Fprintf(out, "    <properties><property name=\"isolation\" value=\"%s\"/></properties>\n", escapeXML(r.Isolation))
	}
	for _, one := range r.Results {
		fmt.Fprintf(out, `    <testcase name="%s" classname="%s" file="%[2]s" line="%d" %s>`, escapeXML(one.Name), path, one.At.Line+1, timeAttribute(one.Duration))
		var lines []string
		for _, line := range slices.Concat([]string{one.Message}, one.Details) {
			lines = append(lines, escapeXML(line))
		}
		switch body := strings.Join(lines, "\n"); {
		case one.Status == model.CaseFailed:
			fmt.Fprintf(out, `<failure message="%s">%s</failure>`, lines[0], body)
		case one.Status == model.CaseBlocked:
			fmt.Fprintf(out, `<skipped message="blocked: %s">%s</skipped>`, lines[0], body)
		case body != "":
			fmt.Fprintf(out, "<system-out>%s</system-out>", body)
		}
		fmt.Fprintln(out, "</testcase>")
	}
	fmt.Fprintln(out, "  </testsuite>")
}

// escapeXML also spells out the characters that XML cannot hold in any form.
func escapeXML(s string) string {
	return html.EscapeString(strings.NewReplacer("\uFFFE", `\ufffe`, "\uFFFF", `\uffff`).Replace(text.Printable(s)))
}
