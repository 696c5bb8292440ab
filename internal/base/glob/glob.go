// Package glob is doublestar behind a guard against the patterns that take it exponential time.
package glob

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// MaxAlternatives bounds the patterns that the braces of one glob may stand for.
const MaxAlternatives = 256

// Validate says, as the rest of a sentence about the pattern, why it cannot be used.
func Validate(pattern string) error {
	if !doublestar.ValidatePattern(pattern) {
		return errors.New("is not a valid glob: a bracket or a brace is not closed")
	}
	alternatives := 1
	for _, group := range strings.Split(pattern, "{")[1:] {
		if alternatives *= max(strings.Count(group, ",")+1, 2); alternatives > MaxAlternatives {
			return fmt.Errorf("has braces that stand for more than %d patterns", MaxAlternatives)
		}
	}
	return nil
}

// Match reports whether a slash-separated path matches a pattern that Validate accepts.
func Match(pattern, path string) bool { return doublestar.MatchUnvalidated(pattern, path) }
