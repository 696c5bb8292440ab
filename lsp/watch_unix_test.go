//go:build unix

package lsp

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
)

func TestAChangeBehindALinkIsSeen(t *testing.T) {
	top := testenv.Dir(t, map[string]string{
		"work/" + hooksFile: `{"wrap-up": {"Stop": [{"command": "./done.sh"}]}}`, "team/done.sh": "#!/bin/sh\ncat >/dev/null\n",
	})
	target := filepath.Join(top, "team", "done.sh")
	if err := os.Symlink(target, filepath.Join(top, "work", ".agents", "done.sh")); err != nil {
		t.Fatal(err)
	}
	e := start(t, setup{root: filepath.Join(top, "work")})
	e.want(hooksFile)
	if err := os.Chmod(target, 0o644); err != nil {
		t.Fatal(err)
	}
	e.await(hooksFile, "hook-script-not-executable")
	if err := os.RemoveAll(filepath.Dir(target)); err != nil {
		t.Fatal(err)
	}
	e.await(hooksFile, "hook-script-missing")
	testenv.Write(t, top, map[string]string{"team/done.sh": "#!/bin/sh\ncat >/dev/null\n"})
	e.await(hooksFile)
}
