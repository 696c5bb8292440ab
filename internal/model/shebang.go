package model

import (
	"path"
	"strings"
)

// ShebangPrograms returns the programs that a script's #! line starts: the interpreter, after env if that is to find it.
func ShebangPrograms(script string) (programs []string) {
	line, _, _ := strings.Cut(script, "\n")
	line, hasShebang := strings.CutPrefix(line, "#!")
	if !hasShebang {
		return nil
	}
	for word := range strings.FieldsSeq(line) {
		if strings.HasPrefix(word, "-") || strings.Contains(word, "=") {
			continue
		}
		if programs = append(programs, word); path.Base(word) != "env" {
			break
		}
	}
	return programs
}
