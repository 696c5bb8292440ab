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
	}
	var values map[string]any
	if err := toml.Unmarshal([]byte(src.text), &values); err != nil {
		line := 1
		if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = fault.Position()
		}
		p.item(file).malformed(line, text.Mask(strings.TrimPrefix(err.Error(), "toml: ")))
		return nil, nil
	}
	return src, values
}

// lineOfTOML returns the nth line, from 0, that starts with a pattern, or else line 1. The decoder keeps no places.
func (s *source) lineOfTOML(pattern string, n int) int {
	if found := regexp.MustCompile(`(?m)^[ \t]*`+pattern).FindAllStringIndex(s.text, n+1); n < len(found) {
		return s.line(found[n][0])
	}
	return 1
}
