package script

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/javascript"
	"github.com/aglint/aglint/analysis/internal/syntax/jq"
	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/analysis/internal/syntax/powershell"
	"github.com/aglint/aglint/analysis/internal/syntax/python"
	"github.com/aglint/aglint/analysis/internal/syntax/shell"
	"github.com/aglint/aglint/internal/base/text"
)

// languageNamed returns nil for a language that is not read.
func (r *reading) languageNamed(name string) *neutral.Language {
	if r.languages[name] == nil {
		switch name {
		case neutral.Shell:
			r.languages[name] = shell.Language()
		case neutral.JQ:
			r.languages[name] = jq.Language()
		case neutral.Python:
			r.languages[name] = python.Language(r.homes()...)
		case neutral.JavaScript:
			r.languages[name] = javascript.Language()
		case neutral.PowerShell:
			r.languages[name] = powershell.Language()
		}
	}
	return r.languages[name]
}

// MayBeScript reports whether a file's name allows that it is a script which can be read.
func MayBeScript(file string) bool { return languageOfName(file) != "" || filepath.Ext(file) == "" }

// languageOfName returns the language that a file's extension stands for, or "".
func languageOfName(file string) string {
	switch strings.ToLower(filepath.Ext(file)) {
	case ".sh", ".bash":
		return neutral.Shell
	case ".py":
		return neutral.Python
	case ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts":
		return neutral.JavaScript
	case ".ps1", ".psm1":
		return neutral.PowerShell
	}
	return ""
}

// languageOfScript returns the language of a file that is run by its path, or "".
func languageOfScript(file, content string) string {
	if line, ok := strings.CutPrefix(text.LineAt(content, 0).In(content), "#!"); ok {
		for word := range strings.FieldsSeq(line) {
			if language := shell.LanguageRunBy(path.Base(word)); language != "" {
				return language
			}
		}
	}
	return languageOfName(file)
}
