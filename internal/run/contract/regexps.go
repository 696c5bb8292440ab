package contract

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

var lookaround = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(\?<?[=!](?:[^()]|\([^()]*\))*\)`) })

// examples returns texts that a regular expression matches, so that each of its alternatives is in one.
func examples(pattern string) []string {
	re, err := syntax.Parse(lookaround().ReplaceAllString(pattern, ""), syntax.Perl)
	if err != nil {
		return nil
	}
	return examplesOf(re)
}

func examplesOf(re *syntax.Regexp) []string {
	const most, longest = 12, 200
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 {
			return []string{strings.ToLower(string(re.Rune))}
		}
		return []string{string(re.Rune)}
	case syntax.OpCharClass:
		return membersOf(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return []string{"."}
	case syntax.OpStar, syntax.OpPlus, syntax.OpRepeat, syntax.OpCapture:
		all := examplesOf(re.Sub[0])
		if op := re.Sub[0].Op; re.Op == syntax.OpStar && (op == syntax.OpAnyChar || op == syntax.OpAnyCharNotNL || all[0] == " ") {
			return []string{" "}
		} else if re.Op == syntax.OpStar {
			break
		}
		for i := range all {
			all[i] = strings.Repeat(all[i], min(max(re.Min, 1), longest/max(len(all[i]), 1)))
		}
		return all
	case syntax.OpAlternate:
		var all []string
		for _, sub := range re.Sub {
			all = append(all, examplesOf(sub)...)
		}
		return all[:min(len(all), most)]
	case syntax.OpConcat:
		all := []string{""}
		for _, sub := range re.Sub {
			all = joinPairwise(all, examplesOf(sub))
		}
		return all
	}
	return []string{""}
}

// joinPairwise uses each head and each tail at least once, without taking every pair.
func joinPairwise(heads, tails []string) []string {
	joined := make([]string, max(len(heads), len(tails)))
	for i := range joined {
		joined[i] = heads[i%len(heads)] + tails[i%len(tails)]
	}
	return joined
}

// membersOf returns a plain character of a class, which is given as pairs of bounds.
func membersOf(bounds []rune) []string {
	for _, r := range " abcdefghijklmnopqrstuvwxyz0/-._ABCDEFGHIJKLMNOPQRSTUVWXYZ123456789;&|=:<>~*" {
		for pair := range slices.Chunk(bounds, 2) {
			if pair[0] <= r && r <= pair[1] {
				return []string{string(r)}
			}
		}
	}
	return []string{""}
}
