package repotest

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/aglint/aglint/internal/base/testenv"
)

var update = flag.Bool("update", false, "rewrite testdata/exports.txt")

const module = "github.com/aglint/aglint/"

// groups go from the bottom up. A package may import its own group, and those in the rows before its own.
var groups = [][]string{
	{"internal/base"},
	{"internal/spec"},
	{"internal/model"},
	{"internal/engine"},
	{"internal/lint"},
	{"rules"},
	{"analysis/internal/syntax"},
	{"analysis/internal/discovery"},
	{"analysis/internal/parse"},
	{"analysis"},
	{"internal/run", "internal/ide"},
	{"internal/cli", "lsp"},
	{"cmd", "internal/dev", "editors", "examples"},
}

// groupOf returns the group of a package and its row, which is -1 if there is none.
func groupOf(pkg string) (group string, row int) {
	row = -1
	for i, names := range groups {
		for _, name := range names {
			if strings.HasPrefix(pkg+"/", name+"/") && len(name) > len(group) {
				group, row = name, i
			}
		}
	}
	return group, row
}

func imports(t *testing.T) map[string][]string {
	out, err := exec.Command(testenv.Program(t, "go"), "list", "-C", testenv.Top(t), "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		all[strings.TrimPrefix(words[0], module)] = words[1:]
	}
	return all
}

func TestImportsPointOneWay(t *testing.T) {
	const families = "rules/internal/"
	for pkg, imported := range imports(t) {
		group, row := groupOf(pkg)
		if row < 0 {
			t.Errorf("%s is in no group", pkg)
		}
		for _, path := range imported {
			other, isOurs := strings.CutPrefix(path, module)
			if otherGroup, otherRow := groupOf(other); isOurs && otherRow >= row && otherGroup != group {
				t.Errorf("%s imports %s, which is not below it", pkg, other)
			}
			if strings.HasPrefix(pkg, families) && strings.HasPrefix(other, families) && other != families+"shared" {
				t.Errorf("%s imports %s, another family of rules", pkg, other)
			}
		}
	}
}

func TestOnlyTheSandboxStartsTheUsersPrograms(t *testing.T) {
	// syntax/python starts the system's Python on a program of ours, with the user's text as its input.
	allowed := []string{"internal/run/sandbox", "analysis/internal/syntax/python", "internal/base/testenv"}
	for pkg, imported := range imports(t) {
		isAllowed := slices.ContainsFunc(allowed, func(a string) bool { return strings.HasPrefix(pkg+"/", a+"/") })
		if slices.Contains(imported, "os/exec") && !isAllowed {
			t.Errorf("%s imports os/exec", pkg)
		}
	}
}

// pre-commit runs "go install ./...", which installs every main package.
func TestOnlyTheTwoProgramsAreInstalled(t *testing.T) {
	out, err := exec.Command(testenv.Program(t, "go"), "list", "-C", testenv.Top(t), "-f", `{{if eq .Name "main"}}{{.ImportPath}}{{end}}`, "./...").Output()
	if got := strings.Fields(string(out)); err != nil || !slices.Equal(got, []string{module + "cmd/aglint", module + "cmd/aglsp"}) {
		t.Errorf("got %v, %v", got, err)
	}
}

// exports prints the exported declarations of a package, without bodies or comments.
func exports(t *testing.T, dir string) string {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	var out strings.Builder
	for _, path := range slices.DeleteFunc(paths, func(p string) bool { return strings.HasSuffix(p, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				if fn.Body = nil; fn.Recv != nil && !receiverIsExported(fn) {
					continue
				}
			}
			out.WriteString(filepath.Base(dir) + ": ")
			if err := printer.Fprint(&out, token.NewFileSet(), decl); err != nil {
				t.Fatal(err)
			}
			out.WriteString("\n")
		}
	}
	return out.String()
}

func receiverIsExported(fn *ast.FuncDecl) (exported bool) {
	ast.Inspect(fn.Recv.List[0].Type, func(n ast.Node) bool {
		name, ok := n.(*ast.Ident)
		exported = exported || ok && name.IsExported()
		return true
	})
	return exported
}

func TestExportedNamesAreThePromisedOnes(t *testing.T) {
	top, got := testenv.Top(t), ""
	for _, pkg := range []string{"analysis", "lsp", "rules"} {
		got += exports(t, filepath.Join(top, pkg))
	}
	golden := filepath.Join(top, "testdata", "exports.txt")
	if *update {
		if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(testenv.Read(t, golden), got); diff != "" {
		t.Errorf("an exported name is permanent: add one only on purpose, with -update, and remove none (-promised +now):\n%s", diff)
	}
}
