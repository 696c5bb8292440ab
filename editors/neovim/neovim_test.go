package neovim

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
)

func TestTheSetUpInRealNeovim(t *testing.T) {
	nvim := testenv.Program(t, "nvim")
	if exec.Command(nvim, "--headless", "--clean", "-c", "lua os.exit(vim.fn.has('nvim-0.11') - 1)").Run() != nil {
		testenv.Skip(t, "needs Neovim 0.11 or later")
	}
	top, server, work, home := testenv.Top(t), testenv.Build(t, "aglsp"), testenv.Dir(t, nil), t.TempDir()
	if err := os.CopyFS(work, os.DirFS(filepath.Join(top, "testdata", "editor"))); err != nil {
		t.Fatal(err)
	}
	here := filepath.Join(top, "editors", "neovim")
	cmd := exec.CommandContext(t.Context(), nvim, "--headless", "--clean", "-l", filepath.Join(here, "test.lua"), filepath.Join(here, "aglsp.lua"))
	cmd.Dir, cmd.Env = work, []string{"HOME=" + home, "PATH=" + filepath.Dir(server) + string(filepath.ListSeparator) + os.Getenv("PATH")}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
