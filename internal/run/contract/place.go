package contract

import (
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/model"
)

// placePattern finds a file and a line, as shells, Python, Node and PowerShell print them.
var placePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([^\s"'():]+)(?:", line |: line |: |:)(\d+)\b`)
})

// placeIn returns the line of one of the sources at which standard error says that the hook failed, or nil.
func (s *Sources) placeIn(stderr string) *model.ScriptLine {
	var found *model.ScriptLine
	for _, m := range placePattern().FindAllStringSubmatch(stderr, -1) {
		line, _ := strconv.Atoi(m[2]) // too large is no line
		if file := s.pathNamed(m[1]); file != "" && line > 0 {
			found = &model.ScriptLine{Path: file, Line: line}
			if strings.Contains(stderr, "\n    at ") { // Node starts with the failure; a traceback and a shell end with it
				break
			}
		}
	}
	return found
}

// pathNamed returns the source that a hook calls by a name, which may be relative or lie in a copy of the workspace.
func (s *Sources) pathNamed(name string) string {
	name = path.Clean("/" + strings.TrimPrefix(filepath.ToSlash(name), "${workspace}"))
	for _, file := range s.files[1:] {
		if strings.HasSuffix(filepath.ToSlash(file.path), name) {
			return file.path
		}
	}
	return ""
}
