package model

import (
	"strings"
	"testing"
)

func TestSuggestProgram(t *testing.T) {
	for typo, want := range map[string]string{
		"pyhton3": "python3", "pyton3": "python3", "Python3": "python3", "pythn": "python", "ndoe": "node", "nodee": "node",
		"bsah": "bash", "bahs": "bash", "jqq": "jq", "gti": "git", "powershel": "powershell",
	} {
		if got := SuggestProgram(typo); got != want {
			t.Errorf("%s suggests %q, want %q", typo, got, want)
		}
	}
	for name := range strings.FieldsSeq("python python2 python3.12 pythonw pypy3 jruby dash ksh ssh yq jaq gojq ggrep gsed nodejs perl5 perf bunx pnpx tsc uvx quartzruby powershell.exe") {
		if got := SuggestProgram(name); got != "" {
			t.Errorf("%s is a real program, and suggests %q", name, got)
		}
	}
}
