package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
)

// isTerminal reports whether a person is at the other end of a stream.
func isTerminal(stream any) bool {
	if inert, ok := stream.(*output.Inert); ok {
		stream = inert.Out
	}
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// isScreen reports whether a stream is a terminal that can show colours and redraw a line.
func isScreen(stream io.Writer) bool { return isTerminal(stream) && os.Getenv("TERM") != "dumb" }

// progressLine returns a function that says how far a run is, on one line of a screen, and one that clears that line.
func (a *app) progressLine(format string) (show func(done, total int), end func()) {
	if !isScreen(a.stderr) {
		return func(int, int) {}, func() {}
	}
	const clearLine = "\r\x1b[K"
	var shown time.Time
	return func(done, total int) {
		if time.Since(shown) > 100*time.Millisecond {
			shown = time.Now()
			fmt.Fprintf(a.stderr, clearLine+format, done, total)
		}
	}, func() { fmt.Fprint(a.stderr, clearLine) }
}

func (a *app) palette() output.Palette {
	return output.Palette{On: a.color == "always" || a.color == "auto" && os.Getenv("NO_COLOR") == "" && isScreen(a.stdout)}
}

func (a *app) printError(err error) {
	for line := range strings.SplitSeq(strings.TrimRight(err.Error(), "\n"), "\n") {
		fmt.Fprintln(a.stderr, "aglint: "+text.PrintableLines(line))
	}
}
