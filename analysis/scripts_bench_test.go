package analysis

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint/session"
)

// guardInPython is a guard of about 200 lines, which is longer than most real ones.
func guardInPython() string {
	source := "import json, re, sys\n\ncall = json.load(sys.stdin).get(\"toolCall\", {})\nline = call.get(\"args\", {}).get(\"CommandLine\", \"\")\n"
	for i := range 20 {
		source += fmt.Sprintf(`

def check_%d(line: str) -> "str | None":
    """Say why the command may not run."""
    if call.get("name") == "run_command" and re.search(r"\borchard\s+uproot-%[1]d\b", line.strip().lower()):
        return f"{line} would uproot row %[1]d"

if reason := check_%[1]d(line):
    print(json.dumps({"decision": "deny", "reason": reason}))
    sys.exit(0)
`, i)
	}
	return source
}

func tenScripts(b *testing.B) string {
	files := map[string]string{}
	var hooks []string
	for i := range 10 {
		name := fmt.Sprintf("guard%d.py", i)
		files[".agents/"+name], hooks = guardInPython()+"# "+name, append(hooks, guardRunning(name))
	}
	files[".agents/hooks.json"] = "{" + strings.Join(hooks, ",") + "}"
	return testenv.Dir(b, files)
}

// realPython returns the interpreter behind any version manager's shim, which would flatter the ratio.
func realPython(b *testing.B) string {
	out, err := exec.Command(testenv.Program(b, "python3"), "-c", "import sys; print(sys.executable)").Output()
	if err != nil {
		b.Fatal(err)
	}
	return strings.TrimSpace(string(out))
}

func BenchmarkStartsOfPythonForTenScripts(b *testing.B) {
	testenv.Shell(b)
	log, check := filepath.Join(b.TempDir(), "log"), command(b, tenScripts(b), testenv.Build(b, "aglint"))
	counter := testenv.Dir(b, map[string]string{"python3": fmt.Sprintf("#!/bin/sh\necho >>'%s'\nexec '%s' \"$@\"\n", log, realPython(b))})
	b.Setenv("PATH", counter+string(filepath.ListSeparator)+os.Getenv("PATH"))
	for b.Loop() {
		check()
	}
	b.ReportMetric(float64(len(testenv.Read(b, log)))/float64(b.N), "starts")
	b.ReportMetric(0, "ns/op")
}

func BenchmarkKeystrokeInAScriptAgainstPython(b *testing.B) {
	dir, typed := tenScripts(b), guardInPython()+"name = a"
	s, script := load(b, session.Options{}, dir), filepath.Join(dir, ".agents", "guard0.py")
	ratio(b, "x-python", func() {
		typed += "a"
		if s.SetBuffer(script, typed); len(s.Result(script).File.Traces()[0].Prints) == 0 {
			b.Fatal("the script was not read")
		}
	}, command(b, dir, realPython(b), "-I", "-S", "-c", "print()"))
}
