// Command aglint checks the customization files of Google Antigravity.
package main

import (
	"os"

	"github.com/aglint/aglint/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
