// Command aglsp is a language server for the customization files of Google Antigravity.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/aglint/aglint/internal/base/process"
	"github.com/aglint/aglint/internal/base/version"
	"github.com/aglint/aglint/lsp"
)

const help = `aglsp is a language server for the customization files of Google Antigravity.
An editor starts it and speaks to it on standard input and output. On the command line, use aglint.

Usage:
  aglsp [flags]

Flags:
      --stdio                use standard input and output (the default, and the only way)
      --clientProcessId ID   exit when the process with this id has ended
      --version              print the version
  -h, --help                 print this help

Exit status: 0 a clean end, 1 exit without shutdown or a broken connection, 2 a bad flag.
`

func main() {
	debug.SetMemoryLimit(320 << 20) // so that a hostile file costs its live data, and not a multiple of it
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	editor := 0
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if flag, id, hasID := strings.Cut(arg, "="); flag == "--clientProcessId" {
			if !hasID && i+1 < len(args) {
				i++
				id = args[i]
			}
			if editor, _ = strconv.Atoi(id); editor <= 0 {
				fmt.Fprintf(stderr, "aglsp: %s takes the id of a process, not %q\n", flag, id)
				return 2
			}
			continue
		}
		switch arg {
		case "--stdio":
		case "--version":
			fmt.Fprintln(stdout, "aglsp", version.String())
			return 0
		case "--help", "-h":
			fmt.Fprint(stdout, help)
			return 0
		default:
			fmt.Fprintf(stderr, "aglsp: unknown argument %q; see aglsp --help\n", arg)
			return 2
		}
	}
	if file, ok := stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		fmt.Fprintln(stderr, "aglsp: waiting for an editor on standard input; see aglsp --help")
	}
	// A signal or a closed pipe must leave time to end the hooks that are running.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	if editor > 0 {
		process.OnEnd(ctx, editor, stop)
	}
	if err := lsp.Serve(ctx, stdin, stdout); err != nil && ctx.Err() == nil {
		fmt.Fprintln(stderr, "aglsp:", err)
		return 1
	}
	return 0
}
