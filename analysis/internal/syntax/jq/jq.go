// Package jq lowers a jq filter to the neutral form. A filter's several outputs become the alternatives of one value,
// and no output becomes Null.
package jq

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/itchyny/gojq"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
)

// Input is the variable that holds a filter's input. One given by --arg has its name, with the dollar sign.
const Input = "."

// Next is the variable that may hold a function which reads the input, for "input" and "inputs".
const Next = "<next>"

// The parser recurses, so it sees only filters within these limits.
const (
	longest      = 16 << 10
	mostBrackets = 400
)

type node = neutral.Node

// Language returns jq.
func Language() *neutral.Language {
	return &neutral.Language{Lower: lower, Library: library().Library, EmptyIsTrue: true}
}

var library = sync.OnceValue(func() *neutral.Language { return new(neutral.Language).Define(builtins) })

// builtins take the input first. An argument is evaluated against the input, and is no function.
const builtins = `
empty error(input) = Null
not(input) = Not(input)
select(input, test) = If(test, input, Null)
has(input, key) = Contains(input, key)
contains(input, part) = Contains(input, part)
test(input, pattern, flags) = Match:"regexp"(input, If(flags, Concat("(?i)", pattern), pattern))
startswith(input, prefix) = Match:"prefix"(input, prefix)
endswith(input, suffix) = Match:"suffix"(input, suffix)
ascii_downcase(input) = Alter:"lower"(input)
ascii_upcase(input) = Alter:"upper"(input)
tojson @json(input) = ToJSON(input)
tostring @text(input) = If(IsType:"object"(input), ToJSON(input), input)
fromjson(input) = ParseJSON(input)
length(input) = Length(input)
values(input) = input
strings(input) = If(IsType:"string"(input), input, Null)
objects(input) = If(IsType:"object"(input), input, Null)
type(input) = If(IsType:"object"(input), "object", If(IsType:"string"(input), "string", If(IsType:"list"(input), "array",
  If(Equal(input, Null), "null", Unknown))))
first(input, of) = Default(of, Get(input, 0))
last(input, of) = Default(of, Get(input, -1))
getpath(input, keys) = Block(Each(key, keys, Assign(input, Get(input, key))), input)
env(input) = Env
$ENV = Env
`

func lower(_, source string) (*node, error) {
	if len(source) > longest || strings.Count(source, "(")+strings.Count(source, "[")+strings.Count(source, "{") > mostBrackets {
		return nil, errors.New("the filter is too long")
	}
	query, err := gojq.Parse(source)
	if err != nil {
		return nil, err
	}
	l := lowerer{source: source, defined: map[string]bool{}}
	return l.query(query), nil
}

// lowerer visits the parts of a filter in the order in which they are written. The parser keeps
// no positions, so each name and string is looked for after the one before it.
type lowerer struct {
	source  string
	at      int
	defined map[string]bool // the filter's own functions
}

func (l *lowerer) word(s string) *node {
	n := neutral.Str(s)
	if i := strings.Index(l.source[l.at:], s); i >= 0 && s != "" {
		n.Span = text.Span{Start: l.at + i, End: l.at + i + len(s)}
		l.at = n.Span.End
	}
	return n
}

func input() *node { return neutral.Var(Input) }

func pipe(from, to *node) *node {
	return neutral.New(neutral.Scope, neutral.New(neutral.Declare, input(), from), to)
}

func not(n *node) *node { return neutral.New(neutral.Not, n) }

func (l *lowerer) query(q *gojq.Query) *node {
	if q == nil {
		return input()
	}
	var all []*node
	for _, def := range q.FuncDefs {
		all = append(all, l.function(def))
	}
	if all = append(all, l.expression(q)); len(all) == 1 {
		return all[0]
	}
	return neutral.New(neutral.Scope, all...)
}

// function lowers a def. An argument that is a filter is unknown within it.
func (l *lowerer) function(def *gojq.FuncDef) *node {
	fn := &node{Op: neutral.Func, Text: def.Name, Span: l.word(def.Name).Span}
	for _, param := range append([]string{Input}, def.Args...) {
		fn.Kids = append(fn.Kids, neutral.With(neutral.Param, param))
	}
	l.defined[def.Name] = true
	fn.Kids = append(fn.Kids, neutral.New(neutral.Return, l.query(def.Body)))
	return fn
}

func (l *lowerer) expression(q *gojq.Query) *node {
	switch {
	case q.Term != nil:
		return l.term(q.Term)
	case q.Left == nil:
		return input()
	}
	left := l.query(q.Left)
	if len(q.Patterns) > 0 {
		return neutral.New(neutral.Scope, neutral.New(neutral.Declare, l.pattern(q.Patterns[0]), left), l.query(q.Right))
	}
	return binary(q.Op, left, l.query(q.Right))
}

// pattern lowers what follows "as".
func (l *lowerer) pattern(p *gojq.Pattern) *node {
	if p.Name != "" {
		return neutral.Var(p.Name)
	}
	parts := neutral.New(neutral.List)
	for _, item := range p.Array {
		parts.Kids = append(parts.Kids, l.pattern(item))
	}
	for _, member := range p.Object {
		key := l.key(member.Key, member.KeyString, member.KeyQuery)
		parts.Op = neutral.Object
		parts.Kids = append(parts.Kids, neutral.New(neutral.Pair, key, l.pattern(cmp.Or(member.Val, &gojq.Pattern{Name: member.Key}))))
	}
	return parts
}

func binary(op gojq.Operator, left, right *node) *node {
	switch op {
	case gojq.OpPipe:
		return pipe(left, right)
	case gojq.OpComma:
		return neutral.New(neutral.If, neutral.New(neutral.Unknown), left, right)
	case gojq.OpAlt:
		return neutral.New(neutral.Default, left, right)
	case gojq.OpAdd:
		return neutral.New(neutral.Add, left, right)
	case gojq.OpEq:
		return neutral.New(neutral.Equal, left, right)
	case gojq.OpNe:
		return not(neutral.New(neutral.Equal, left, right))
	case gojq.OpAnd:
		return not(not(neutral.New(neutral.And, left, right)))
	case gojq.OpOr:
		return not(not(neutral.New(neutral.Or, left, right)))
	case gojq.OpAssign:
		if left.Op == neutral.Get && left.Kids[0].Text == Input {
			return neutral.New(neutral.Object, neutral.New(neutral.Spread, input()), neutral.New(neutral.Pair, left.Kids[1], right))
		}
	case gojq.OpLt, gojq.OpGt, gojq.OpLe, gojq.OpGe:
		return neutral.New(neutral.Less, neutral.New(neutral.Unknown, left, right), nil)
	}
	return neutral.New(neutral.Block, neutral.New(neutral.Unknown, input()), right, neutral.New(neutral.Unknown))
}

func (l *lowerer) term(t *gojq.Term) *node {
	n := l.operand(t)
	for _, suffix := range t.SuffixList {
		if suffix.Index != nil {
			n = l.index(n, suffix.Index)
		} else if suffix.Iter {
			n = anyItem(n)
		}
	}
	return n
}

func anyItem(of *node) *node { return neutral.New(neutral.Get, of, neutral.New(neutral.Unknown)) }

func (l *lowerer) operand(t *gojq.Term) *node {
	switch t.Type {
	case gojq.TermTypeIdentity:
		return input()
	case gojq.TermTypeNull:
		return neutral.New(neutral.Null)
	case gojq.TermTypeTrue, gojq.TermTypeFalse:
		return neutral.With(neutral.Bool, strconv.FormatBool(t.Type == gojq.TermTypeTrue))
	case gojq.TermTypeNumber:
		return neutral.With(neutral.Number, t.Number)
	case gojq.TermTypeIndex:
		return l.index(input(), t.Index)
	case gojq.TermTypeFunc:
		return l.call(t.Func)
	case gojq.TermTypeObject:
		return l.object(t.Object)
	case gojq.TermTypeArray:
		return l.array(t.Array.Query)
	case gojq.TermTypeString:
		return l.text(t.Str)
	case gojq.TermTypeFormat:
		if t.Str != nil {
			return neutral.New(neutral.Block, l.text(t.Str), neutral.New(neutral.Unknown))
		}
		return l.call(&gojq.Func{Name: t.Format})
	case gojq.TermTypeIf:
		return l.choice(t.If)
	case gojq.TermTypeTry:
		return l.query(t.Try.Body)
	case gojq.TermTypeQuery:
		return l.query(t.Query)
	}
	return neutral.New(neutral.Unknown, input())
}

func (l *lowerer) index(of *node, i *gojq.Index) *node {
	switch {
	case i.Name != "":
		return neutral.New(neutral.Get, of, l.word(i.Name))
	case i.Str != nil:
		return neutral.New(neutral.Get, of, l.text(i.Str))
	case i.IsSlice:
		return neutral.New(neutral.Slice, of, neutral.New(neutral.Unknown))
	}
	return neutral.New(neutral.Get, of, l.query(i.Start))
}

func (l *lowerer) text(s *gojq.String) *node {
	if len(s.Queries) == 0 {
		return l.word(s.Str)
	}
	whole := neutral.New(neutral.Concat)
	for _, part := range s.Queries {
		whole.Kids = append(whole.Kids, l.query(part))
	}
	return whole
}

func (l *lowerer) call(f *gojq.Func) *node {
	l.word(f.Name)
	switch {
	case strings.HasPrefix(f.Name, "$"):
		return neutral.Var(f.Name)
	case f.Name == "map" && len(f.Args) == 1:
		return several(pipe(anyItem(input()), l.query(f.Args[0])))
	case !l.defined[f.Name] && (f.Name == "input" || f.Name == "inputs"):
		return neutral.New(neutral.Call, neutral.Var(Next))
	case !l.defined[f.Name] && library().Library[f.Name] == nil:
		return neutral.New(neutral.Unknown, input())
	}
	call := neutral.New(neutral.Call, neutral.Var(f.Name), input())
	for _, arg := range f.Args {
		call.Kids = append(call.Kids, l.query(arg))
	}
	return call
}

// several returns a list that holds any number of an item.
func several(item *node) *node {
	return neutral.New(neutral.List, item, neutral.New(neutral.Spread, neutral.New(neutral.Unknown)))
}

func (l *lowerer) array(q *gojq.Query) *node {
	var items []*gojq.Query
	for ; q != nil && q.Op == gojq.OpComma; q = q.Left {
		items = append(items, q.Right)
	}
	if q == nil {
		return neutral.New(neutral.List)
	}
	list := neutral.New(neutral.List)
	for _, item := range slices.Backward(append(items, q)) {
		list.Kids = append(list.Kids, l.query(item))
	}
	if q.Term == nil || q.Term.Type != gojq.TermTypeObject && q.Term.Type != gojq.TermTypeString {
		list.Kids = append(list.Kids, neutral.New(neutral.Spread, neutral.New(neutral.Unknown)))
	}
	return list
}

func (l *lowerer) object(o *gojq.Object) *node {
	object := neutral.New(neutral.Object)
	object.Span = l.word("{").Span
	for _, pair := range o.KeyVals {
		key := l.key(pair.Key, pair.KeyString, pair.KeyQuery)
		value := neutral.New(neutral.Get, input(), key)
		switch isVariable := strings.HasPrefix(pair.Key, "$"); {
		case isVariable && pair.Val != nil:
			key, value = neutral.Var(pair.Key), l.query(pair.Val)
		case isVariable:
			value = neutral.Var(pair.Key)
		case pair.Val != nil:
			value = l.query(pair.Val)
		}
		object.Kids = append(object.Kids, neutral.New(neutral.Pair, key, value))
	}
	return object
}

// key lowers the key of an object or a pattern, which is written in one of three ways.
func (l *lowerer) key(name string, quoted *gojq.String, computed *gojq.Query) *node {
	switch {
	case quoted != nil:
		return l.text(quoted)
	case computed != nil:
		return l.query(computed)
	}
	return l.word(strings.TrimPrefix(name, "$"))
}

func (l *lowerer) choice(c *gojq.If) *node {
	first := neutral.New(neutral.If, l.query(c.Cond), l.query(c.Then))
	last := first
	for _, elif := range c.Elif {
		next := neutral.New(neutral.If, l.query(elif.Cond), l.query(elif.Then))
		last.Kids, last = append(last.Kids, next), next
	}
	last.Kids = append(last.Kids, l.query(c.Else))
	return first
}
