package lsp_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/aglint/aglint/lsp"
)

// A real program passes os.Stdin and os.Stdout. Here the editor's side is written out.
func ExampleServe() {
	var in, out strings.Builder
	for _, message := range []string{
		`{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}`,
		`{"jsonrpc": "2.0", "id": 2, "method": "shutdown"}`,
		`{"jsonrpc": "2.0", "method": "exit"}`,
	} {
		fmt.Fprintf(&in, "Content-Length: %d\r\n\r\n%s", len(message), message)
	}

	err := lsp.Serve(context.Background(), strings.NewReader(in.String()), &out)
	fmt.Println(strings.Count(out.String(), `"result"`), "replies; error:", err)
	// Output: 2 replies; error: <nil>
}
