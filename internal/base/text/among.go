package text

import "strings"

// Among reports whether a word is one of those in a list, where white space separates them.
func Among(word, list string) bool {
	if strings.Contains(list, word) { // seldom, and masking asks about every word
		for item := range strings.FieldsSeq(list) {
			if item == word {
				return true
			}
		}
	}
	return false
}
