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

// layers go from the bottom up. A package may import only from the layers before its own, and from below its own path.
var layers = [][]string{
	{"internal/base/text", "internal/base/disk", "internal/base/glob", "internal/base/disk", "internal/base/version"},
	{"internal/base/tree", "internal/base/testenv", "internal/run/trust", "internal/base/watch"},
	{"internal/spec/antigravity"},
	{"internal/spec/reply", "internal/spec/suite"},
	{"internal/model", "internal/spec/agtest"},
	{"internal/lint"},
	{"internal/lint/config", "rules"},
	{"internal/lint/session"},
	{"analysis", "internal/lint/linttest", "internal/cli/report", "internal/ide"},
	{"internal/run/sandbox", "internal/run/transcript", "internal/run/golden", "internal/cli/list"},
	{"internal/run/contract", "internal/run/sandbox/sandboxtest"},
	{"internal/run/agtest"},
	{"internal/run/scheduler"},
	{"internal/cli", "lsp", "internal/dev/generate", "internal/dev/repotest", "editors", "examples"},
	{"cmd"},
}

// place returns the layer of a package and the entry that it falls under.
func place(pkg string) (layer int, entry string) {
	layer = -1
	for i, entries := range layers {
		for _, e := range entries {
			if strings.HasPrefix(pkg+"/", e+"/") && len(e) > len(entry) {
				layer, entry = i, e
			}
		}
	}
	return layer, entry
}

func imports(t *testing.T) map[string][]string {
	out, err := exec.Command("go", "list", "-C", testenv.Top(t), "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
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
	for pkg, imported := range imports(t) {
		layer, entry := place(pkg)
		if layer < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, path := range imported {
			other, isOurs := strings.CutPrefix(path, module)
			if otherLayer, otherEntry := place(other); isOurs && otherLayer >= layer && otherEntry != entry {
				t.Errorf("%s imports %s, which is not below it", pkg, other)
			}
		}
	}
}

func TestOnlyTheSandboxStartsTheUsersPrograms(t *testing.T) {
	// The policy parser starts the system's Python on a program of ours, with the user's text as its input.
	allowed := []string{"internal/run/sandbox", "analysis/internal/parse/policy", "internal/base/testenv"}
	for pkg, imported := range imports(t) {
		isAllowed := slices.ContainsFunc(allowed, func(a string) bool { return strings.HasPrefix(pkg+"/", a+"/") })
		if slices.Contains(imported, "os/exec") && !isAllowed {
			t.Errorf("%s imports os/exec", pkg)
		}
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
