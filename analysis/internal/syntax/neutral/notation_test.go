package neutral

import (
	"slices"
	"testing"
)

func TestEveryOpHasAName(t *testing.T) {
	if op := slices.Index(opNames[:], ""); op >= 0 {
		t.Errorf("the op after %s has no name", opNames[op-1])
	}
}

func TestDefine(t *testing.T) {
	l := new(Language).Define(`
# a comment
sys.stdin stdin = Stdin
say(*words, end) = Write(Stdout,
  Concat(words.first, "\n", 2, true))
.strip() = Alter:"trim"(self)
.parent = each(*self, fn(a, *b) a)
`)
	for got, want := range map[*Node]string{
		l.Library["stdin"]:     `Stdin`,
		l.Library["say"]:       `Func(Spread(Param:"words"), Param:"end", Return(Write(Stdout, Concat(Get(words, "first"), "\n", 2, true))))`,
		l.Methods["strip"]:     `Func(Return(Alter:"trim"(self)))`,
		l.Properties["parent"]: `Call(each, Spread(self), Func(Param:"a", Spread(Param:"b"), Return(a)))`,
	} {
		if got.String() != want || readNode(want).String() != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if l.Library["sys.stdin"] != l.Library["stdin"] {
		t.Error("the two names do not share their definition")
	}
}
