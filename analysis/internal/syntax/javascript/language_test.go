package javascript

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral/neutraltest"
)

func TestLower(t *testing.T) {
	neutraltest.Lowers(t, Language(), "a.ts", map[string]string{
		`const { a: b = 1, ...c } = require("node:fs")`:     `Block(Declare(Object(Pair("a", Default(b, 1)), Spread(c)), Import:"fs"))`,
		`(a as B<C>)!.d?.[0] ?? e.length`:                   `Default(Get(Get(a, "d"), 0), Length(e))`,
		`typeof a !== "string" || /b/i.test(c)`:             `Or(Not(IsType:"string"(a)), Call(Get("(?i)b", "test"), c))`,
		`require.main === module`:                           `IsMain`,
		`process.exitCode = 2`:                              `Exit:"at end"(2)`,
		"await import(`${a}/b`)":                            `Import(Concat("", a, "/b"))`,
		`module.exports.a = ({ b }) => b`:                   `Assign(Get(<exports>, "a"), Func(Param:"<argument 20>", Block(Declare(Object(Pair("b", b)), <argument 20>), Return(b))))`,
		`const a = 1; export { a as b }; export * from "c"`: `Declare(<exports>, Object(Spread(Import:"c"), Pair("b", a)))`,
		`enum A { B = "b" }; c(A.B)`:                        `Call(c, "b")`,
		`switch (a) { case 1: case 2: b; break; default: c }`: `Block(Declare(<subject 0>, a), ` +
			`If(Equal(<subject 0>, 1), Block(Block(b)), If(Equal(<subject 0>, 2), Block(b), Block(c))))`,
	})
}

func TestAnInnerVariableGetsANameOfItsOwn(t *testing.T) {
	tree, err := Language().Lower("a.js", "let a = 1; { let a = 2 }")
	if err != nil || !strings.Contains(neutraltest.Written(tree), "Declare(a, 1)") || strings.Contains(neutraltest.Written(tree), "Declare(a, 2)") {
		t.Errorf("got %s and %v", neutraltest.Written(tree), err)
	}
}

func TestPlaces(t *testing.T) {
	neutraltest.Places(t, Language(), "a.ts", "#!/usr/bin/env bun\r\nconst é: 'ü' = a?.member\r\nconst { part } = b({ key: 'x\\'y' }, `plain`, /re/g)",
		map[string]string{"member": "member", "part": "part", "key": "key", "x'y": `'x\'y'`, "plain": "`plain`", "re": "/re/g"})
}

func TestLocate(t *testing.T) {
	from := filepath.FromSlash("/w/hooks")
	for module, want := range map[string]string{"./a": "/w/hooks/a.js", "../b.mjs": "/w/b.mts", "./c": "/w/hooks/c/index.ts"} {
		if got := locate(module, from, from); !slices.Contains(got, filepath.FromSlash(want)) {
			t.Errorf("%s is sought in %v, want %s", module, got, want)
		}
	}
	if got := locate("zod", from, from); got != nil {
		t.Errorf("a package is sought in %v", got)
	}
}

func TestHugeAndHalfTypedSourcesAreRefused(t *testing.T) {
	sources := []string{"a.", "f({", strings.Repeat("a;", largestSource), strings.Repeat("a?(b):c=>", 100) + "a"}
	for _, piece := range []string{"(", "[\n", "!", "!\n", "a=\n", "a\n.", "if(a)", "a=>", "a<", "`${", "new ", "(/*)*/", "a?(b):"} {
		sources = append(sources, strings.Repeat(piece, largestSource/len(piece)-1)+"a")
	}
	for _, source := range sources {
		if _, err := Language().Lower("a.ts", source); err == nil {
			t.Errorf("%.20q was lowered", source)
		}
	}
}

func FuzzLower(f *testing.F) {
	f.Add("import a, * as b from './c'; export default class { #d = 1; static e() { return this.#d++ } get f() {} }; export { g as h } from 'i'")
	f.Add("a: for (var b = 0, c; ; b--) { do { continue a } while (c) } for await ([d, { e = 1 }] of f) delete g.length")
	f.Add("namespace A { export enum B { C } } function* d<T>(e?: T, ...[f]: T[]) { yield* g`h${i}$` } j().catch(k); try {} catch {} finally {}")
	f.Fuzz(func(t *testing.T, source string) {
		_, _ = neutraltest.Lower(t, Language(), "a.ts", source) // most sources are not valid
	})
}
