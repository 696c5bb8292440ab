package golden

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

const (
	// The exact measure costs the product of the two lengths over 64: about 0.2 s at this limit.
	exactLimit = 80_000 * 80_000
	// Longer texts are cut into pieces this small, which makes the cost linear.
	pieceLimit = 2_000 * 2_000
)

// difference is the share of the characters of both texts that lie outside their longest common subsequence: 0 for
// equal texts, 1 for texts with nothing in common. When it is not exact, it is an upper bound.
func difference(a, b string) (share float64, exact bool) {
	total := utf8.RuneCountInString(a) + utf8.RuneCountInString(b)
	if total == 0 {
		return 0, true
	}
	a, b = trimCommon(a, b)
	limit := int64(exactLimit)
	if exact = area(a, b) <= limit; !exact {
		limit = pieceLimit
	}
	return float64(changed(a, b, limit)) / float64(total), exact
}

func area(a, b string) int64 { return int64(len(a)) * int64(len(b)) }

// changed counts the characters to delete and insert to turn a into b.
func changed(a, b string, limit int64) int {
	a, b = trimCommon(a, b)
	if len(a) < len(b) {
		a, b = b, a
	}
	if area(a, b) <= limit {
		long, short := []rune(a), []rune(b)
		return len(long) + len(short) - 2*commonLength(short, long)
	}
	i, j := splitPoint(a, b)
	return changed(a[:i], b[:j], limit) + changed(a[i:], b[j:], limit)
}

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return min(runeStart(a, n), runeStart(b, n))
}

func trimCommon(a, b string) (string, string) {
	start := commonPrefix(a, b)
	a, b = a[start:], b[start:]
	end := 0
	for end < len(a) && end < len(b) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	for end > 0 && !utf8.RuneStart(a[len(a)-end]) {
		end--
	}
	return a[:len(a)-end], b[:len(b)-end]
}

func runeStart(s string, i int) int {
	for back := 1; back < utf8.UTFMax && i > 0 && i < len(s) && !utf8.RuneStart(s[i]); back++ {
		i--
	}
	return i
}

// splitPoint finds a place near the middle of a, the longer text, and the place in b that reads the same.
func splitPoint(a, b string) (i, j int) {
	proportional := func(i int) int { return int(int64(i) * int64(len(b)) / int64(len(a))) }
	for _, width := range []int{96, 24} {
		for _, sixteenth := range []int{8, 7, 9, 5, 11, 3, 13} {
			i = runeStart(a, len(a)/16*sixteenth)
			if j = nearest(b, a[i:i+width], proportional(i)); j >= 0 {
				return i, j
			}
		}
	}
	i = runeStart(a, len(a)/2)
	return i, runeStart(b, proportional(i))
}

// nearest returns the occurrence of sample in s that is closest to at, or -1.
func nearest(s, sample string, at int) int {
	after := strings.Index(s[at:], sample)
	from := 0
	if after >= 0 {
		from = max(0, at-after)
	}
	// Contains is many times faster than LastIndex, and for unrelated texts it is enough.
	if before := s[from:min(len(s), at+len(sample))]; strings.Contains(before, sample) {
		return from + strings.LastIndex(before, sample)
	}
	if after < 0 {
		return -1
	}
	return at + after
}

// commonLength is the length of the longest common subsequence, by the bit-parallel method of Crochemore and others,
// which takes 64 characters of a at a time.
func commonLength(a, b []rune) int {
	positions := make([]uint64, renumber(a, b))
	carries := make([]uint64, len(b))
	length := 0
	for ; len(a) > 0; a = a[min(64, len(a)):] {
		block := a[:min(64, len(a))]
		for i, c := range block {
			positions[c] |= 1 << i
		}
		unmatched := ^uint64(0)
		for j, c := range b {
			var sum uint64
			sum, carries[j] = bits.Add64(unmatched, unmatched&positions[c], carries[j])
			unmatched = sum | unmatched&^positions[c]
		}
		length += bits.OnesCount64(^unmatched)
		for _, c := range block {
			positions[c] = 0
		}
	}
	return length
}

// renumber gives the characters beyond ASCII small numbers, in place, and returns the size of the alphabet.
func renumber(texts ...[]rune) int {
	numbers := map[rune]rune{}
	for _, text := range texts {
		for i, c := range text {
			if c < utf8.RuneSelf {
				continue
			}
			if numbers[c] == 0 {
				numbers[c] = rune(utf8.RuneSelf + len(numbers))
			}
			text[i] = numbers[c]
		}
	}
	return utf8.RuneSelf + len(numbers)
}
