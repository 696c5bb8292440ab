package contract

import "testing"

func TestTypedPath(t *testing.T) {
	for typed, want := range map[string]string{
		"./src/a.go": "${workspace}/src/a.go", "a:b": "${workspace}/a:b", "~/.ssh/config": "${home}/.ssh/config",
		"/etc/hosts": "/etc/hosts", `C:\seeds\a.txt`: `C:\seeds\a.txt`, "${artifacts}/plan.md": "${artifacts}/plan.md",
	} {
		if got := TypedPath(typed); got != want {
			t.Errorf("%s became %s, want %s", typed, got, want)
		}
	}
}
