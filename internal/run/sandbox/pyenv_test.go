//go:build unix

package sandbox

import (
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
)

func TestPyenvShortcutChoosesAsTheShimWould(t *testing.T) {
	everyLevel(t, func(t *testing.T, level Level) {
		tools := testenv.Dir(t, map[string]string{
			"it's/libexec/pyenv-exec":       "",
			"it's/version":                  "3.1\n",
			"it's/shims/python":             "#!/bin/sh\necho shim",
			"it's/shims/python3":            "#!/bin/sh\necho shim \"$@\"",
			"it's/versions/3.1/bin/python3": "#!/bin/sh\necho one \"$@\"",
			"it's/versions/3.2/bin/python3": "#!/bin/sh\nexec beside",
			"it's/versions/3.2/bin/beside":  "#!/bin/sh\necho two",
			"venv/python3":                  "#!/bin/sh\necho earlier",
		})
		path := tools + "/it's/shims:/usr/bin:/bin"
		t.Setenv("PATH", path)
		t.Setenv("PYENV_VERSION", "")
		s, _ := sessionOn(t, level, map[string]string{"a/.python-version": "3.2", "a/b/c": "", "prefix/.python-version": "3\n"})
		for script, want := range map[string]string{
			"python3 'x  y'":                  "one x  y",
			"cd a/b; python3":                 "two",
			"cd a; PYENV_VERSION=3.1 python3": "one",
			"cd prefix; python3 x":            "shim x",
			"PYENV_VERSION=system python3":    "shim",
			"PYENV_DIR=a python3":             "shim",
			"python":                          "shim",
		} {
			wantOutput(t, s, script, want)
		}
		t.Setenv("PATH", tools+"/venv:"+path)
		s, _ = sessionOn(t, level, nil)
		wantOutput(t, s, "python3", "earlier")
	})
}
