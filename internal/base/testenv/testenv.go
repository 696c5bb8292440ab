// Package testenv gives tests what they need from the machine.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Skip skips the test with a reason. In CI on Linux, where everything that the tests need is installed, it fails instead.
func Skip(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") != "" && runtime.GOOS == "linux" {
		t.Fatalf("a test may not skip in CI: "+format, args...)
	}
	t.Skipf(format, args...)
}

// Program returns the path of a program on PATH, or skips the test.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Skip(t, "needs %s on PATH", name)
	}
	return path
}

// Unix skips the test on Windows, which lacks what it needs.
func Unix(t testing.TB, needs string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs " + needs)
	}
}

// Rounds returns how often to repeat something: n times or, under -short, a tenth of that.
func Rounds(n int) int {
	if testing.Short() {
		return max(1, n/10)
	}
	return n
}

// Link makes a symbolic link to a slash-separated target, or skips the test.
func Link(t testing.TB, target, path string) {
	t.Helper()
	err := os.Symlink(filepath.FromSlash(target), path)
	if err == nil {
		_, err = os.Readlink(path) // Wine reports success, and makes nothing
	}
	if err != nil {
		Unix(t, "symbolic links")
		t.Fatal(err)
	}
}

// Shell skips a test whose scripts need a Unix shell and its typical programs.
func Shell(t testing.TB) {
	t.Helper()
	Unix(t, "sh")
	for _, name := range []string{"sh", "cat", "grep", "sleep"} {
		Program(t, name)
	}
}

// Dir returns a new folder, with no link in its path, that holds the given files.
func Dir(t testing.TB, files map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	Write(t, dir, files)
	return dir
}

// Write creates files, named by slash-separated paths, under dir. One that starts with "#!" is executable.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		mode := os.FileMode(0o644)
		if strings.HasPrefix(content, "#!") {
			mode = 0o755
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), mode); err != nil {
			t.Fatal(err)
		}
	}
}

// Read returns a file's content.
func Read(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Top returns the top folder of the repository, for a test of any package.
func Top(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		if _, missing := os.Stat(filepath.Join(dir, "go.mod")); missing == nil {
			return dir
		}
	}
	t.Fatalf("cannot find go.mod: %v", err)
	return ""
}

// Build compiles one of the repository's commands into a new folder, and returns the program's path.
// Where the tests cannot start go, as under Wine, AGLINT_TEST_PROGRAMS names a folder that holds the programs.
func Build(t testing.TB, command string) string {
	t.Helper()
	if built := os.Getenv("AGLINT_TEST_PROGRAMS"); built != "" {
		return Program(t, filepath.Join(built, command))
	}
	dir := t.TempDir()
	if out, err := exec.Command("go", "build", "-C", Top(t), "-o", dir+string(filepath.Separator), "./cmd/"+command).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return Program(t, filepath.Join(dir, command))
}
