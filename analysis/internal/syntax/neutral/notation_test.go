package neutral_test

import (
	"testing"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/analysis/internal/syntax/neutral/neutraltest"
)

func TestEveryOpHasAName(t *testing.T) {
	for op := range neutral.Eval {
		if op.String() == "" {
			t.Errorf("the op before %s has no name", op+1)
		}
	}
}

func TestDefine(t *testing.T) {
	l := new(neutral.Language).Define(`
# a comment
sys.stdin stdin = Stdin
say(*words, end) = Write(Stdout,
  Concat(words.first, "\n", 2, true))
.strip() = Alter:"trim"(self)
.parent = each(*self, fn(a, *b) a)
`)
	for got, want := range map[*neutral.Node]string{
		l.Library["stdin"]:     `Stdin`,
		l.Library["say"]:       `Func(Spread(Param:"words"), Param:"end", Return(Write(Stdout, Concat(Get(words, "first"), "\n", 2, true))))`,
		l.Methods["strip"]:     `Func(Return(Alter:"trim"(self)))`,
		l.Properties["parent"]: `Call(each, Spread(self), Func(Param:"a", Spread(Param:"b"), Return(a)))`,
	} {
		again := new(neutral.Language).Define("again = " + want).Library["again"]
		if neutraltest.Written(got) != want || neutraltest.Written(again) != want {
			t.Errorf("got %s, then %s, want %s", neutraltest.Written(got), neutraltest.Written(again), want)
		}
	}
	if l.Library["sys.stdin"] != l.Library["stdin"] {
		t.Error("the two names do not share their definition")
	}
}
