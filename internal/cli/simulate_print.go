package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/engine/permission"
)

func (s *simulation) print(w io.Writer, p output.Palette) error {
	var out strings.Builder
	fmt.Fprintln(&out, p.Bold(text.Printable(strings.TrimSpace(s.Event+" "+s.Tool))))
	for _, warning := range s.Warnings {
		fmt.Fprintln(&out, p.Yellow("warning: ")+warning)
	}
	if len(s.EarlierRounds) > 0 {
		fmt.Fprintf(&out, "earlier rounds: %s\nround %d:\n", strings.Join(s.EarlierRounds, ", "), len(s.EarlierRounds)+1)
	}
	for _, run := range s.Handlers {
		answer := map[string]string{"ok": p.Green(run.Decision), "broken": p.Red("broken"), "blocked": p.Yellow("not checked")}[run.Status]
		fmt.Fprintf(&out, "\n%s: %s\n", run.heading(), answer)
		printStream(&out, p.Dim("stdout:"), run.Stdout)
		printStream(&out, p.Dim("stderr:"), run.Stderr)
		for _, problem := range run.Problems {
			fmt.Fprintln(&out, "  "+text.Printable(problem))
		}
	}
	for _, skipped := range s.Skipped {
		fmt.Fprintf(&out, "\n%s\n", p.Dim(skipped.heading()+": not run: "+text.Printable(skipped.Why)))
	}
	fmt.Fprintf(&out, "\n%s %s\n", p.Bold("outcome:"), text.Printable(s.Outcome))
	if s.Isolation != "" {
		fmt.Fprintln(&out, p.Dim("isolation: "+s.Isolation))
	}
	if v := s.Verdict; v != nil {
		colour := map[permission.Outcome]func(string) string{permission.Runs: p.Green, permission.Asks: p.Cyan, permission.Refused: p.Red, permission.Unknown: p.Yellow}
		fmt.Fprintf(&out, "\n%s %s, %s\n", p.Bold("verdict:"), colour[v.Outcome](string(v.Outcome)), v.Because())
		for _, line := range v.Details() {
			fmt.Fprintln(&out, "  "+line)
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (h handlerPlace) heading() string {
	if h.Command == "" {
		return text.Printable(h.Path)
	}
	return text.Printable(fmt.Sprintf("%s:%d: %s (%s)", h.Path, h.Line, cmp.Or(h.Hook, `""`), text.Shorten(h.Command, 60)))
}

func printStream(out io.Writer, label, stream string) {
	const mostLines, longestLine = 30, 400
	if stream = strings.TrimSpace(stream); stream == "" {
		return
	}
	lines := strings.Split(stream, "\n")
	if cut := len(lines) - mostLines; cut > 0 {
		lines = slices.Replace(lines, mostLines/2, mostLines/2+cut, "… "+text.Count(cut, "more line"))
	}
	for _, line := range lines {
		fmt.Fprintf(out, "  %s %s\n", label, text.Printable(text.Shorten(strings.TrimSuffix(line, "\r"), longestLine)))
		label = strings.Repeat(" ", len("stdout:"))
	}
}
