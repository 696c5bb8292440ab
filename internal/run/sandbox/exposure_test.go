//go:build unix

package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
)

// secrets are the files of newHome that no command may read.
func secrets() []string {
	return strings.Fields(`notes.txt .ssh/id_rsa .ssh/tool .aws/credentials .npmrc .cargo/credentials.toml .pyenv/.netrc
		.local/share/keyrings/login .local/state/history bin/.env dotfiles/private project/.env project/main.go
		.gemini/oauth_creds.json .gemini/config/mcp_config.json`)
}

// newHome makes a home folder with a toolchain of each usual shape, and puts them on PATH.
func newHome(t *testing.T) string {
	t.Helper()
	files := map[string]string{
		".pyenv/shims/shimmed":                        "#!/bin/sh\nexec \"$PYENV_ROOT/versions/3/bin/real\"",
		".pyenv/versions/3/bin/real":                  "#!/bin/sh\necho pyenv",
		".local/share/mise/shims/mised":               "#!/bin/sh\ncat \"$MISE_DATA_DIR/installs/data\"",
		".local/share/mise/installs/data":             "mise",
		".nvm/versions/node/v1/bin/node":              "#!/bin/sh\n",
		".nvm/versions/node/v1/lib/node_modules/p/go": "#!/bin/sh\necho nvm",
		".cargo/bin/rustup":                           "#!/bin/sh\ncat \"$RUSTUP_HOME/toolchains/data\"",
		".rustup/toolchains/data":                     "rustup",
		".local/bin/pipped":                           "#!/bin/sh\ncat \"$PYTHONUSERBASE/lib/python3/module\"",
		".local/lib/python3/module":                   "pip",
		".local/share/pipx/venvs/x/bin/x":             "#!/bin/sh\ncat ~/.local/share/pipx/venvs/x/lib/data",
		".local/share/pipx/venvs/x/lib/data":          "pipx",
		".local/share/uv/python/3/bin/python3":        "#!/bin/sh\ncat ~/.local/share/uv/python/3/lib/python3/os.py",
		".local/share/uv/python/3/lib/python3/os.py":  "uv",
		"brew/Cellar/b/1/bin/brewed":                  "#!/bin/sh\ncat ~/brew/opt/dependency",
		"brew/opt/dependency":                         "brew",
		"dotfiles/script":                             "#!/bin/sh\necho linked",
		"project/bin/own":                             "#!/bin/sh\necho own",
		".gemini/config/hook.sh":                      "echo global",
		".agents/hook.sh":                             "echo local",
		"work/.venv/pyvenv.cfg":                       "",
	}
	for _, name := range secrets() {
		files[name] = "#!secret"
	}
	home := testenv.Dir(t, files)
	for name, target := range map[string]string{
		".nvm/versions/node/v1/bin/npmed": "../lib/node_modules/p/go",
		".nvm/current":                    "versions/node/v1",
		".local/bin/pipxed":               home + "/.local/share/pipx/venvs/x/bin/x",
		"brew/bin/brewed":                 "../Cellar/b/1/bin/brewed",
		"bin/linked":                      "../dotfiles/script",
		"bin/key":                         "../.ssh/tool",
		"work/.venv/bin/python":           home + "/.local/share/uv/python/3/bin/python3",
		"work/bait/bin/python":            home + "/dotfiles/private",
		"work/bait/pyvenv.cfg":            "../.venv/pyvenv.cfg",
	} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o755))
		must(t, os.Symlink(target, filepath.Join(home, name)))
	}
	path := ".::/usr/bin:/bin:/:" + filepath.Dir(home)
	for _, dir := range strings.Fields(". .ssh .local .pyenv/shims .local/share/mise/shims .nvm/current/bin .cargo/bin .local/bin brew/bin bin project/bin") {
		path += ":" + filepath.Join(home, dir)
	}
	t.Setenv("HOME", home)
	t.Setenv("PATH", path)
	t.Setenv("RUSTUP_HOME", "")
	t.Chdir(home)
	return home
}

func wantNoSecrets(t *testing.T, s *Session, home string) {
	t.Helper()
	for _, name := range secrets() {
		wantOutput(t, s, "cat "+filepath.Join(home, name)+" ~/"+name+" "+name+" 2>/dev/null; true", "")
	}
}

func TestPwshStartsInEveryLevel(t *testing.T) {
	testenv.Program(t, "pwsh")
	isolating(t, func(t *testing.T, level Level) {
		s, _ := sessionOn(t, level, nil)
		if r := run(t, s, Command{Shell: "pwsh -NoProfile -Command 6*7"}); strings.TrimSpace(string(r.Stdout)) != "42" || r.TriedNetwork {
			t.Errorf("printed %q and %q; tried the network: %v", r.Stdout, r.Stderr, r.TriedNetwork)
		}
	})
}

func TestToolchainsWorkAndSecretsStayHidden(t *testing.T) {
	isolating(t, func(t *testing.T, level Level) {
		home := newHome(t)
		s := sessionWith(t, level, Options{
			Workspace: filepath.Join(home, "work"),
			ReadOnly:  []string{home, home + "/.gemini", home + "/.gemini/config"},
		})
		for range 2 {
			for script, want := range map[string]string{
				"shimmed": "pyenv", "mised": "mise", "npmed": "nvm", "rustup": "rustup", "pipped": "pip", "pipxed": "pipx",
				"brewed": "brew", "linked": "linked", "own": "own", ".venv/bin/python": "uv", "~/bin/linked": "linked",
				"sh ~/.gemini/config/hook.sh": "global", "echo mine >~/work/file; cat file": "mine",
			} {
				wantOutput(t, s, script, want)
			}
			wantNoSecrets(t, s, home)
			wantRefused(t, s, "echo >>~/.gemini/config/hook.sh")
			wantRefused(t, s, "touch "+home+"/.pyenv/shims/planted")
			must(t, s.Reset(t.Context()))
		}
		if r := s.runner; !r.Shows(home+"/.gemini/config/hook.sh") || !r.Shows(home+"/work/new") || r.Shows(home+"/notes.txt") {
			t.Error("Shows disagrees with what commands see")
		}
	})
}

func TestToolchainsAreFoundFromPathNotHome(t *testing.T) {
	isolating(t, func(t *testing.T, level Level) {
		home := newHome(t)
		t.Setenv("PATH", home+"/.pyenv/shims:"+home+"/.cargo/bin:"+home+"/.local/bin:/usr/bin:/bin")
		t.Setenv("HOME", t.TempDir())
		s, _ := sessionOn(t, level, nil)
		wantOutput(t, s, "shimmed; rustup; pipped", "pyenv\nrustuppip")
		wantNoSecrets(t, s, home)
	})
}

func TestWorkspaceThatIsTheHomeFolder(t *testing.T) {
	isolating(t, func(t *testing.T, level Level) {
		home := newHome(t)
		s := sessionWith(t, level, Options{Workspace: home, ReadOnly: []string{home + "/.gemini/config"}})
		wantOutput(t, s, "sh .agents/hook.sh; sh ~/.gemini/config/hook.sh; shimmed; touch .agents/state", "local\nglobal\npyenv")
		wantNoSecrets(t, s, home)
		wantAbsent(t, home+"/.agents/state")
		if got := s.runner.Describe(); !strings.Contains(got, "home folder") {
			t.Errorf("Describe() = %s", got)
		}
	})
}

func TestWorkspaceThatHoldsTheHomeFolder(t *testing.T) {
	isolating(t, func(t *testing.T, level Level) {
		workspace := testenv.Dir(t, map[string]string{"file": "shown", "me/notes.txt": "secret"})
		t.Setenv("HOME", workspace+"/me")
		s := sessionWith(t, level, Options{Workspace: workspace})
		wantOutput(t, s, "cat file", "shown")
		wantRefused(t, s, "cat me/notes.txt")
	})
}

func TestEnvironmentIsAnAllowList(t *testing.T) {
	everyLevel(t, func(t *testing.T, level Level) {
		t.Setenv("DEPLOY_TOKEN", "canary-value")
		t.Setenv("TZ", "Asia/Tokyo")
		s, _ := sessionOn(t, level, nil)
		wantOutput(t, s, `echo "$TZ $HOME $TMPDIR"`, "Asia/Tokyo "+s.Home+" "+s.Tmp)
		if r := run(t, s, Command{Shell: "env; cat /proc/$PPID/environ"}); strings.Contains(string(r.Stdout), "canary-value") {
			t.Error("a secret reached the command")
		}
	})
}

func TestThisMachinesInterpretersWork(t *testing.T) {
	for program, args := range map[string]string{
		"python3": `-c 'import json, multiprocessing, ssl, subprocess, tempfile; tempfile.mkstemp()'`,
		"node":    `-e 'new WebAssembly.Memory({initial: 1}); require("child_process").execSync("true")'`,
		"go":      "version",
		"perl":    "-MJSON::PP -e 1",
		"bash":    `-c 'cat <(cat <<<here)'`,
	} {
		t.Run(program, func(t *testing.T) {
			testenv.Program(t, program)
			isolating(t, func(t *testing.T, level Level) {
				s, _ := sessionOn(t, level, nil)
				wantOutput(t, s, program+" "+args+" >/dev/null", "")
			})
		})
	}
}

func TestGitWorks(t *testing.T) {
	testenv.Program(t, "git")
	top := testenv.Dir(t, map[string]string{"main/sub/file": "", "thief/.git": "gitdir: ../main/.git/worktrees/linked"})
	prepare := exec.Command("sh", "-c", `git init -qb trunk && git add . && git -c user.name=a -c user.email=a@b commit -qm first &&
		git worktree add -qb side ../linked`)
	prepare.Dir, prepare.Env = top+"/main", []string{"PATH=" + os.Getenv("PATH")}
	if out, err := prepare.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	isolating(t, func(t *testing.T, level Level) {
		s := sessionWith(t, level, Options{Workspace: top + "/main"})
		wantOutput(t, s, "git rev-parse --show-toplevel; git status -s; git commit -qm second --allow-empty", s.Workspace)
		wantOutput(t, sessionWith(t, level, Options{Workspace: top + "/linked"}), "git branch --show-current; git log --format=%s", "side\nfirst")
		wantRefused(t, sessionWith(t, level, Options{Workspace: top + "/thief"}), "git log")
		if level == Namespaces {
			wantOutput(t, sessionWith(t, level, Options{Workspace: top + "/main/sub"}), "git rev-parse --show-toplevel", top+"/main")
		}
	})
}
