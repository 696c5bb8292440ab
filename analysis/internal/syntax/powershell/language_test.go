package powershell

import (
	"strings"
	"testing"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral/neutraltest"
)

func TestLower(t *testing.T) {
	neutraltest.Lowers(t, Language(), "a.ps1", map[string]string{
		`$A = [System.Console]::In.ReadToEnd() | ConvertFrom-Json`: `Declare(a, Call(&convertfrom-json, Keyword:"input"(Call(Get(Get([console], "in"), "readtoend")))))`,
		`$script:a += "b $env:Name $($c.D)""" # e`:                 `Assign(a, Add(a, Concat("b ", Get(Env, "Name"), " ", Collect:"unwrap"(Block(Yield(Get(c, "D")))), "\"")))`,
		`$a -notin 'b', 'c''d' -or $a -cmatch 'e'`:                 `Yield(Or(Not(Contains:"ignore case"(List("b", "c'd"), a)), Match:"regexp"(a, "e")))`,
		"[ordered]@{ a = $true\n 'b' = @(1) } |\n ConvertTo-Json -Compress -Depth 5": `Yield(Call(&convertto-json, Keyword:"compress"(true), Keyword:"depth"(5), ` +
			`Keyword:"input"(Object(Pair("a", true), Pair("b", List(1))))))`,
		`. $PSScriptRoot\lib.ps1`:    `Include(Concat(psscriptroot, "/lib.ps1"))`,
		`$a = git log -n 1 2>$null`:  `Declare(a, Run(List("git", "log", "-n", 1)))`,
		`Test-Path .\a > $null`:      `Redirect(Stderr, Call(&test-path, "./a"))`,
		"if ($a) { exit }\nelse { }": `If(a, Block(Exit(Default(Null, 0))), Block)`,
		`function Deny([switch]$Now, $Why) { return $Why }`: `Func:"&deny"(Param:"now", Param:"why", Spread(Param:"args"), Param:"input", ` +
			`Block(Block(Yield(why), Return)))`,
		"# a\rDeny b": `Block(Yield(Call(&deny, "b")))`,
		`Deny a`:      `Block(Yield(Call(&deny, "a")))`,
		`switch -Wildcard ($a) { b* {} default { 1 } }`: `Each(_, List(a), If(Match:"glob"(Alter:"lower"(_), Alter:"lower"("b*")), Block, Block(Yield(1))))`,
	})
}

func TestPlaces(t *testing.T) {
	neutraltest.Places(t, Language(), "a.ps1", "<# é #> $a.Member -eq 'x''y' \r\n@{ key = $env:HOME; b = @'\r\nhere\r\n'@ }\r\n",
		map[string]string{"Member": "Member", "x'y": "'x''y'", "key": "key", "HOME": "HOME", "here": "@'\r\nhere\r\n'@"})
}

func TestHugeAndHalfTypedSourcesAreRefused(t *testing.T) {
	sources := []string{"$a.", "if ($a", "'a", "}", strings.Repeat("a;", largestSource)}
	for _, piece := range []string{"(", "{", "!", "$a=", "$a.b+", `"$(`, "a|", "[a]", "if(1){}else", "@{a="} {
		sources = append(sources, strings.Repeat(piece, largestSource/len(piece)-1)+"1")
	}
	for _, source := range sources {
		if _, err := Language().Lower("a.ps1", source); err == nil {
			t.Errorf("%.20q was lowered", source)
		}
	}
}

func FuzzLower(f *testing.F) {
	f.Add("[CmdletBinding()] param([Parameter(ValueFromPipeline)][string]$a = 'b')\nforeach ($c in 1..2) { $c++ } do { break } until ($d ? 1 : 2)")
	f.Add("try { & $a @b -c:$d | % { $_.e[0] } 2>&1 } catch [F] { throw } finally { g && h }\nclass I { '}' }\nfor (;;) { ${j k} ??= -1.5 }")
	f.Add("$a = @\"\n`t$b $(c)\n\"@ -split '\\r?\\n' -isnot [string]; switch ($a) { { $_ } { [void]$d.Where{ 1 } } }")
	f.Fuzz(func(t *testing.T, source string) {
		_, _ = neutraltest.Lower(t, Language(), "a.ps1", source) // most sources are not valid
	})
}
