package main

import (
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	const exit = "Content-Length: 33\r\n\r\n" + `{"jsonrpc":"2.0","method":"exit"}`
	for _, c := range []struct {
		arg, stdin     string
		status         int
		stdout, stderr string
	}{
		{arg: "--version", stdout: "aglsp devel\n"},
		{arg: "--help", stdout: help},
		{arg: "--stdio"},
		{arg: "--stdio", stdin: exit, status: 1, stderr: "aglsp: the editor sent exit without shutdown\n"},
		{arg: "--stdio --clientProcessId=1"},
		{arg: "--clientProcessId 1 --stdio"},
		{arg: "--clientProcessId", status: 2, stderr: "aglsp: --clientProcessId takes the id of a process, not \"\"\n"},
		{arg: "--tcp", status: 2, stderr: "aglsp: unknown argument \"--tcp\"; see aglsp --help\n"},
	} {
		var stdout, stderr strings.Builder
		status := run(strings.Fields(c.arg), strings.NewReader(c.stdin), &stdout, &stderr)
		if status != c.status || stdout.String() != c.stdout || stderr.String() != c.stderr {
			t.Errorf("aglsp %s gave %d, %q and %q; want %d, %q and %q", c.arg, status, &stdout, &stderr, c.status, c.stdout, c.stderr)
		}
	}
}
