package jq

import (
	"testing"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral/neutraltest"
)

func TestPlaces(t *testing.T) {
	neutraltest.Places(t, Language(), "", `def f: .inner; . as {outer: $a} | {"quoted": $a.member}`,
		map[string]string{"inner": "inner", "outer": "outer", "quoted": "quoted", "member": "member"})
}

func FuzzLower(f *testing.F) {
	f.Add(`def f($a; g): $a | g; . as {a: [$b], $c, "d": $e, (.f): $g} | f(1; .[2:]) // empty`)
	f.Add(`if .a."b"[0]? then {$c, d, "e\(.f)": 1, $g: @sh "\(.)"} elif not then .h = [1, 2] else try map(-.) catch . end`)
	f.Add(`reduce .[] as $a (0; . + $a), (label $b | foreach .. as [$c] ?// $c (0; break $b))`)
	f.Fuzz(func(t *testing.T, source string) {
		_, _ = neutraltest.Lower(t, Language(), "", source) // most sources are not valid
	})
}
