package tree

import (
	"regexp"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
)

// These match a string as it is written, with its escapes.
var (
	// windowsPath is a drive, a share, a variable's folder or a Windows program, with a backslash.
	windowsPath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|[\s"'=(])([a-z]:|\.\.?|~|%\w+%|[._]agents?|\\\\\w+)\\|^[^\s|*^$()+]+$|\w\\[\w.-]+\.(` + programs + `)\b`)
	})
	// escapedPath is surer, as it must be for a valid string, which may well hold a line break.
	escapedPath = sync.OnceValue(func() *regexp.Regexp {
		const (
			drive  = `(^|[\s"'=(])[c-zC-Z]:`
			root   = `(\.\.?|~|%\w+%|\$\{\w+\}|[._]agents?)`
			whole  = `(\\\\[^\\]+)*` // the folders whose backslash is doubled
			escape = `\\[tnrbf]\w`
			file   = `[\w.\\-]*\.(` + programs + `)\b`
		)
		return regexp.MustCompile(strings.Join([]string{
			`^(\\")?([c-zC-Z]:|` + root + `)` + whole + escape,
			drive + whole + escape + `([\w.-]*\\\w\w|` + file + `)`,
			`[\s"'=]` + root + whole + escape + file,
			`\w\([c-zC-Z]:` + whole + escape + `[^\s()]*\)$`, // a permission rule
			`^[\w.-]+` + whole + escape + file + `$`,
			`^(` + interpreters + `)(\.exe)? (-\w+ )*[\w-]+` + whole + escape + file,
			`\w\\[tbf]\w` + file,
		}, "|"))
	})
)

const (
	programs     = "exe|cmd|bat|ps1|py|js|mjs|cjs|ts|sh|jar|dll|json|md"
	interpreters = "py|python3?|node|pwsh|powershell|bash|sh"
)

// IsEscapedPath reports whether a string, as it is written, is a Windows path in which \t or its like was not meant as an escape.
func IsEscapedPath(written string) bool { return escapedPath().MatchString(written) }

// DoubleBackslashes repairs the content of a string. In a Windows path it doubles every backslash, since \t is a
// separator there too, and elsewhere only those that start no escape.
func DoubleBackslashes(src string, content text.Span) *Repair {
	written, escapes := content.In(src), `"\/bfnrt`
	repair := &Repair{Title: "Double the backslashes"}
	if windowsPath().MatchString(written) {
		if escapes = `"\/`; strings.HasPrefix(written, `\\`) && !strings.HasPrefix(written, `\\\`) { // a share's name starts with two
			repair.Edits = []text.Edit{text.Insert(content.Start, `\\`)}
		}
	}
	for i := 0; i < len(written); i++ {
		if written[i] != '\\' {
			continue
		}
		if _, isEscape := unicodeEscape(written[i:]); !isEscape && !strings.ContainsAny(written[i+1:min(i+2, len(written))], escapes) {
			repair.Edits = append(repair.Edits, text.Insert(content.Start+i, `\`))
		}
		i++
	}
	return repair
}
