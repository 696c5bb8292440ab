package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/run/sandbox/sandboxtest"
)

func TestReleasedFlagsRulesAndJSONFieldsRemain(t *testing.T) {
	top := testenv.Top(t)
	for _, section := range txtar.Parse([]byte(testenv.Read(t, top, "testdata", "first-release-interface.txtar"))).Files {
		t.Run(section.Name, func(t *testing.T) {
			example, args, _ := strings.Cut(section.Name, " ")
			if example == "qa-guard" { // its hooks are run
				sandboxtest.Require(t)
				testenv.Program(t, "python3")
			}
			t.Chdir(filepath.Join(top, "examples", example))
			var out, errs strings.Builder
			err := (&app{stdout: &out, rawStdout: &out, stderr: &errs}).run(strings.Fields(args))
			names := namesIn(out.String())
			for _, name := range strings.Fields(string(section.Data)) {
				if !names[name] {
					t.Fatalf("%s is gone: %v\n%s%s", name, err, &errs, &out)
				}
			}
		})
	}
}

// namesIn returns the path and type of each value of a JSON text, or else the first word of each line.
func namesIn(output string) map[string]bool {
	names := map[string]bool{}
	var visit func(path string, value any)
	visit = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, member := range value {
				visit(path+"."+key, member)
			}
		case []any:
			for _, element := range value {
				visit(path+"[]", element)
			}
		default:
			names[fmt.Sprintf("%s:%T", path, value)] = true
		}
	}
	var root any
	if json.Unmarshal([]byte(output), &root) == nil {
		visit("", root)
		return names
	}
	for line := range strings.Lines(output) {
		if words := strings.Fields(line); len(words) > 0 {
			names[words[0]] = true
		}
	}
	return names
}
