package migrate

import (
	"errors"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/aglint/aglint/internal/base/text"
)

// readTOML is readShared for a TOML file.
func (p *planner) readTOML(file string) (*source, map[string]any) {
	src := p.readShared(file)
	if src == nil {
		return nil, nil
	} else if len(src.text) > longestTOML {
		p.item(file).malformed(1, "it is longer than "+text.Number(longestTOML)+" bytes")
		return nil, nil
	}
	var values map[string]any
	if err := toml.Unmarshal([]byte(src.text), &values); err != nil {
		line := 1
		if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = fault.Position()
		}
		// The decoder names only the first byte of a character, which for a no-break space reads as a letter.
		cause := strings.NewReplacer("toml: ", "", "U+00C2 'Â'", "(perhaps a no-break space)").Replace(err.Error())
		p.item(file).malformed(line, text.Mask(cause))
		return nil, nil
	}
	return src, values
}

// linesOfTOML returns the lines that start with a pattern, and then line 1 for a caller that needs one more.
// The decoder keeps no places.
func (s *source) linesOfTOML(pattern string) (lines []int) {
	for _, match := range regexp.MustCompile(`(?m)^[ \t]*`+pattern).FindAllStringIndex(s.text, -1) {
		lines = append(lines, s.line(match[0]))
	}
	return append(lines, 1)
}
