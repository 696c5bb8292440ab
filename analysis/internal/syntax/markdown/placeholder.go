package markdown

import (
	"path"
	"slices"
	"strings"
)

// IsPlaceholder recognises a name that stands for any file.
func IsPlaceholder(written string) bool {
	if strings.Contains(written, "path/to") || strings.Contains(written, "YYYY") || strings.Contains(written, "NNN") || path.Ext(written) == ".ext" {
		return true
	}
	for part := range strings.SplitSeq(strings.ToLower(written), "/") {
		stem := strings.TrimRight(strings.TrimSuffix(part, path.Ext(part)), "0123456789")
		words := strings.FieldsFunc(stem, func(r rune) bool { return r == '-' || r == '_' })
		switch strings.Join(words, "") {
		case "foo", "bar", "baz", "x", "xx", "xxx", "xyz", "example", "file", "filename", "name", "path", "script", "scriptname", "skillname",
			"otherskill", "anotherskill", "myscript", "yourscript", "something", "topic", "url", "link":
			return true
		}
		if len(words) > 1 && slices.Contains([]string{"my", "your", "some", "foo", "xxx"}, words[0]) {
			return true
		}
	}
	return false
}
