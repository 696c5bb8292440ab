//go:build unix

package cli

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/run/sandbox/sandboxtest"
)

// watching is "aglint watch" in a process of its own.
type watching struct {
	*testing.T
	dir   string
	cmd   *exec.Cmd
	lines chan string
}

func startWatch(t *testing.T, dir string, args ...string) *watching {
	t.Helper()
	w := &watching{T: t, dir: dir, cmd: exec.Command("aglint", append([]string{"watch"}, args...)...), lines: make(chan string, 1000)}
	w.cmd.Dir = dir
	output, err := w.cmd.StdoutPipe()
	w.cmd.Stderr = w.cmd.Stdout
	if err := errors.Join(err, w.cmd.Start()); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(w.lines)
		for scanner := bufio.NewScanner(output); scanner.Scan(); {
			w.lines <- scanner.Text()
		}
	}()
	t.Cleanup(func() {
		_ = w.cmd.Process.Signal(os.Interrupt) // Wait reports an early end
		if err := w.cmd.Wait(); err != nil {
			t.Errorf("after Ctrl-C: %v", err)
		}
	})
	return w
}

// save writes a file as careful editors do, by renaming another over it.
func (w *watching) save(name, content string) {
	w.Helper()
	testenv.Write(w, w.dir, map[string]string{name + "~": content})
	if path := filepath.Join(w.dir, name); os.Rename(path+"~", path) != nil {
		w.Fatal("cannot save", name)
	}
}

// until returns the output up to the first line that holds want.
func (w *watching) until(want string) (output string) {
	w.Helper()
	for timeout := time.After(40 * time.Second); ; {
		select {
		case line, ok := <-w.lines:
			if output += line + "\n"; !ok {
				w.Fatalf("it ended before %q:\n%s", want, output)
			}
			if strings.Contains(line, want) {
				return output
			}
		case <-timeout:
			w.Fatalf("no %q in:\n%s", want, output)
		}
	}
}

// round reads one round, which must hold each text, or lack it if the text starts with "!".
func (w *watching) round(texts ...string) {
	w.Helper()
	output := w.until(watchingLine)
	for _, s := range texts {
		if unwanted, negated := strings.CutPrefix(s, "!"); strings.Contains(output, unwanted) == negated {
			w.Errorf("want %q in:\n%s", s, output)
		}
	}
}

const (
	validSkill  = "---\nname: plan\ndescription: Plans the work.\n---\nList the steps of the work in order, and name the files that each one changes.\n"
	brokenSkill = "---\nname: plan\ndescription: [\n---\nPlan.\n"
	validGate   = `cat >/dev/null; echo '{"decision":"ask"}'`
	brokenGate  = `cat >/dev/null; echo '{}'`
	twoHooks    = `{"gate": {"PreToolUse": [{"matcher": "run_command", "hooks": [{"command": "sh ../tools/gate.sh"}]}]},
		"farewell": {"Stop": [{"command": "true"}]}}`
)

func TestWatchLintsEachSave(t *testing.T) {
	w := startWatch(t, testenv.Dir(t, map[string]string{".gitignore": ".agents\n"}))
	w.round("No Antigravity customization files")
	const skill = ".agents/skills/plan/SKILL.md"
	w.save(skill, brokenSkill)
	w.until("SKILL.md:")
	w.round("1 error")

	w.save("main.go", "package main")
	time.Sleep(200 * time.Millisecond) // a round for it would come first
	w.save(skill, validSkill)
	w.round("SKILL.md", "no findings", "!Running")

	w.save(".aglint.yaml", "version: 1\nexclud: []\n")
	w.round("exclud", "!Checked")
	w.save(".aglint.yaml", "version: 1\n")
	w.round("no findings")
}

func TestWatchFollowsLinks(t *testing.T) {
	top := testenv.Dir(t, map[string]string{"work/.agents/skills/.keep": "", "team/plan/SKILL.md": validSkill})
	if err := os.Symlink("../../../team/plan", filepath.Join(top, "work/.agents/skills/plan")); err != nil {
		t.Fatal(err)
	}
	w := startWatch(t, filepath.Join(top, "work"))
	w.round("Checked 1 file")
	w.save("../team/plan/SKILL.md", brokenSkill)
	w.round(".agents/skills/plan/SKILL.md:", "1 error")
}

func startWatchOnHooks(t *testing.T) *watching {
	t.Helper()
	dir := testenv.Dir(t, map[string]string{".agents/hooks.json": twoHooks, "tools/gate.sh": validGate})
	sandboxtest.Require(t)
	w := startWatch(t, dir)
	w.round("no findings", "!probe")
	return w
}

func TestWatchRunsTheHooksThatASaveTouches(t *testing.T) {
	w := startWatchOnHooks(t)
	w.save("tools/gate.sh", brokenGate)
	w.round("tools/gate.sh changed", "hooks.json:1:", "decision", "1 error", "!farewell")
	w.save("tools/gate.sh", `cat >/dev/null; echo '{"decision":"allowed"}'`)
	w.round("contract-reply-invalid", "see: tools/gate.sh:1:", "!script-reply-invalid", "1 error")
	w.save("tools/gate.sh", validGate)
	w.round("probes", "ask", "no findings", "!error")
	w.save(".agents/hooks.json", strings.Replace(twoHooks, `"true"`, `"echo bye"`, 1))
	w.round("bye", "!no findings")

	w.save(".aglint.yaml", "exclud: []\n")
	w.round("exclud")
	w.save("tools/gate.sh", brokenGate)
	w.round("!Running")
	w.save(".aglint.yaml", "version: 1\n")
	w.round("gate", "probes")
}

func TestWatchAbandonsARunForANewerSave(t *testing.T) {
	w := startWatchOnHooks(t)
	w.save("tools/gate.sh", "sleep 600")
	w.until("Running")
	w.save("tools/gate.sh", validGate)
	w.round("tools/gate.sh changed", "no findings", "!skipped")

	w.save("tools/gate.sh", "sleep 600")
	w.until("Running") // and Ctrl-C must end this one cleanly
}
