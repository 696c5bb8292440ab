package python

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/analysis/internal/syntax/neutral/neutraltest"
	"github.com/aglint/aglint/internal/base/testenv"
)

func TestLower(t *testing.T) {
	testenv.Program(t, "python3")
	neutraltest.Lowers(t, Language(), "a.py", map[string]string{
		`a = {"k": -1, **b}`:                    `Declare(a, Object(Pair("k", -1), Spread(b)))`,
		`a.b["c"] += f"x{y}"`:                   `Assign(Get(Get(a, "b"), "c"), Add(Get(Get(a, "b"), "c"), Concat("x", y)))`,
		`a not in b or c >= 2`:                  `Or(Not(Contains(b, a)), Not(Less(c, 2)))`,
		`isinstance(a, (str, dict))`:            `Or(IsType:"string"(a), IsType:"object"(a))`,
		`'{"a": "%s"}' % b`:                     `Block(Concat("{\"a\": \"", b, "\"}"))`,
		`dict(a=1)`:                             `Call(dict, Object(Pair("a", 1)))`,
		`[a for a, *b in c[1:] if a]`:           `Collect(Scope(Each(List(a, Spread(b)), Slice(c, 1, Null), If(a, Yield(a)))))`,
		`from .a import b as c`:                 `Block(Declare(c, Default(Get(Import:".a", "b"), Import:".a.b")))`,
		`sys.stdout = sys.stderr`:               `Redirect(Get(sys, "stderr"))`,
		"def f(a=1):\n global b\n b = c = None": `Func:"f"(Param:"a"(1), Block(Block, Block(Declare(<assigned>, Null), Assign(b, <assigned>), Declare(c, <assigned>))))`,
		"class A:\n def __init__(me): pass":     `Class:"A"(Func:"<constructor>"(Block(Declare(me, self), Block(Block))))`,
		"class A(TypedDict): pass":              `Declare(A, Unknown)`,
	})
}

func TestPlaces(t *testing.T) {
	testenv.Program(t, "python3")
	neutraltest.Places(t, Language(), "a.py", "é = 'ü'; a.member\r\nb(r'raw', dict(key=1))\r\n",
		map[string]string{"member": "member", "raw": "r'raw'", "key": "key"})
}

func TestLocate(t *testing.T) {
	from, main := filepath.FromSlash("/w/hooks/core"), filepath.FromSlash("/w/hooks")
	for module, want := range map[string]string{"core.rules": "/w/hooks/core/rules.py", "..util": "/w/hooks/util.py", ".": "/w/hooks/core/__init__.py"} {
		if got := locate(module, from, main); !slices.Contains(got[:min(2, len(got))], filepath.FromSlash(want)) {
			t.Errorf("%s is sought in %v, want %s", module, got, want)
		}
	}
	if got := locate("os.path", from, main); got != nil {
		t.Errorf("a standard module is sought in %v", got)
	}
}

func TestWithoutPython(t *testing.T) {
	t.Setenv("PATH", "")
	if _, err := Language().Lower("a.py", "pass"); !errors.Is(err, neutral.ErrNoInterpreter) {
		t.Errorf("got %v", err)
	}
}

func TestHugeAndHalfTypedSourcesAreRefused(t *testing.T) {
	testenv.Program(t, "python3")
	for _, source := range []string{"a.get(", strings.Repeat("(", 100_000), "a" + strings.Repeat(".b", 100_000), strings.Repeat("a\n", 200_000), "\x00"} {
		if _, err := Language().Lower("a.py", source); err == nil {
			t.Errorf("%.20q was lowered", source)
		}
	}
}

func FuzzLower(f *testing.F) {
	testenv.Program(f, "python3")
	f.Add("import a.b\nfrom c import *\n@d\nasync def e(f, /, *g, h=1, **i):\n  async with j as (k, l), redirect_stdout(): yield from m\n")
	f.Add("match a:\n  case {'b': [c, *d], **e} | None if f: pass\n  case G(h=1) as i: del j[1:], k\n")
	f.Add("@dataclass\nclass A:\n  b: int = 1\n  @property\n  def c(): return {d: e for d in f if (g := 1 < h < 2)}\n")
	f.Add("try: '{} {{ {a}'.format(*b, **c)\nexcept A as d: raise\nexcept: assert lambda: 1e999\nfinally: isinstance(a, ())\n")
	f.Fuzz(func(t *testing.T, source string) {
		_, _ = neutraltest.Lower(t, Language(), "a.py", source) // most sources are not valid
	})
}
