package javascript

import (
	"strconv"
	"strings"

	"github.com/ije/esbuild-internal/helpers"
	"github.com/ije/esbuild-internal/js_ast"
	"github.com/ije/esbuild-internal/logger"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

func (l *lowerer) values(all []js_ast.Expr) []*neutral.Node {
	lowered := make([]*neutral.Node, len(all))
	for i, e := range all {
		lowered[i] = l.value(e)
	}
	return lowered
}

// value lowers an expression. One that is left out is undefined.
func (l *lowerer) value(e js_ast.Expr) *neutral.Node {
	if !l.descend() {
		return node(e.Loc, neutral.Unknown)
	}
	defer func() { l.depth-- }()
	switch d := e.Data.(type) {
	case *js_ast.ECall:
		return l.call(e.Loc, d.Target, d.Args, d.CloseParenLoc)
	case *js_ast.ENew:
		return l.call(e.Loc, d.Target, d.Args, d.CloseParenLoc)
	case *js_ast.EUnary:
		return l.unary(e.Loc, d)
	case *js_ast.EBinary:
		return l.binary(e.Loc, d)
	case *js_ast.EIf:
		return node(e.Loc, neutral.If, l.value(d.Test), l.value(d.Yes), l.value(d.No))
	case *js_ast.EAwait:
		return l.value(d.Value)
	case *js_ast.EAnnotation:
		return l.value(d.Value)
	case *js_ast.EInlinedEnum:
		return l.value(d.Value)
	case *js_ast.ESpread:
		return node(e.Loc, neutral.Spread, l.value(d.Value))
	case *js_ast.EYield:
		if item := temporary(e.Loc, "item"); d.IsStar {
			return node(e.Loc, neutral.Each, item, l.value(d.ValueOrNil), node(e.Loc, neutral.Yield, item))
		}
		return node(e.Loc, neutral.Yield, l.value(d.ValueOrNil))
	case *js_ast.EArrow:
		return l.function(e.Loc, js_ast.Fn{Args: d.Args, Body: d.Body, HasRestArg: d.HasRestArg})
	case *js_ast.EFunction:
		return l.function(e.Loc, d.Fn)
	case *js_ast.EClass:
		return l.class(e.Loc, d.Class)
	case *js_ast.EImportString:
		return l.imported(d.ImportRecordIndex)
	case *js_ast.EImportCall:
		return closed(l.computedImport(e.Loc, d.Expr), d.CloseParenLoc)
	}
	return l.reference(e)
}

func (l *lowerer) reference(e js_ast.Expr) *neutral.Node {
	switch d := e.Data.(type) {
	case *js_ast.EIdentifier:
		return l.variable(e.Loc, d.Ref)
	case *js_ast.EImportIdentifier:
		return l.variable(e.Loc, d.Ref)
	case *js_ast.EThis:
		return l.word(e.Loc, neutral.Name, neutral.Self)
	case *js_ast.EImportMeta:
		return l.word(e.Loc, neutral.Name, "import.meta")
	case *js_ast.EIndex:
		return closed(node(e.Loc, neutral.Get, l.value(d.Target), l.value(d.Index)), d.CloseBracketLoc)
	case *js_ast.EDot:
		n := node(e.Loc, neutral.Get, l.value(d.Target), l.word(d.NameLoc, neutral.String, d.Name))
		if d.Name == "length" {
			n.Op, n.Kids = neutral.Length, n.Kids[:1]
		} else if l.dotted(e) == "module.exports" {
			n.Op, n.Text, n.Kids = neutral.Name, neutral.Exports, nil
		}
		return n
	}
	return l.literal(e)
}

func (l *lowerer) literal(e js_ast.Expr) *neutral.Node {
	switch d := e.Data.(type) {
	case nil, *js_ast.ENull, *js_ast.EUndefined, *js_ast.EMissing:
		return node(e.Loc, neutral.Null)
	case *js_ast.EBoolean:
		return l.word(e.Loc, neutral.Bool, strconv.FormatBool(d.Value))
	case *js_ast.ENumber:
		n := with(e.Loc, neutral.Number, strconv.FormatFloat(d.Value, 'f', -1, 64))
		n.Span.End += int(l.file.RangeOfNumber(e.Loc).Len)
		return n
	case *js_ast.EString:
		return l.word(e.Loc, neutral.String, decoded(d.Value))
	case *js_ast.EPrivateIdentifier:
		return l.word(e.Loc, neutral.String, l.tree.Symbols[d.Ref.InnerIndex].OriginalName)
	case *js_ast.ERegExp:
		end := strings.LastIndexByte(d.Value, '/')
		n := with(e.Loc, neutral.String, d.Value[1:end])
		if n.Span.End += len(d.Value); strings.Contains(d.Value[end:], "i") {
			n.Text = "(?i)" + n.Text
		}
		return n
	case *js_ast.ETemplate:
		return l.template(e.Loc, d)
	case *js_ast.EArray:
		return closed(node(e.Loc, neutral.List, l.values(d.Items)...), d.CloseBracketLoc)
	case *js_ast.EObject:
		return l.object(e.Loc, d, l.value)
	}
	return node(e.Loc, neutral.Unknown)
}

// decoded returns the text of a string. A file URL is a path here, so its scheme alone is nothing.
func decoded(units []uint16) string {
	if s := helpers.UTF16ToString(units); s != "file://" {
		return s
	}
	return ""
}

func (l *lowerer) template(at logger.Loc, t *js_ast.ETemplate) *neutral.Node {
	// A piece runs from its backquote or brace to the next value, or to the closing backquote.
	piece := func(at logger.Loc, units []uint16) *neutral.Node {
		n, rest := with(at, neutral.String, decoded(units)), l.file.Contents[min(int(at.Start)+1, len(l.file.Contents)):]
		if end := strings.IndexAny(rest, "`$"); end >= 0 {
			n.Span.End += end + 2
		}
		return n
	}
	parts := []*neutral.Node{piece(at, t.HeadCooked)}
	for _, part := range t.Parts {
		parts = append(parts, l.value(part.Value), piece(part.TailLoc, part.TailCooked))
	}
	if t.TagOrNil.Data != nil {
		return node(at, neutral.Unknown, append(parts, l.value(t.TagOrNil))...)
	}
	return node(at, neutral.Concat, parts...)
}

// object lowers an object, or with l.target for lower, the pattern of an assignment.
func (l *lowerer) object(at logger.Loc, object *js_ast.EObject, lower func(js_ast.Expr) *neutral.Node) *neutral.Node {
	var members []*neutral.Node
	for _, p := range object.Properties {
		switch p.Kind {
		case js_ast.PropertySpread:
			members = append(members, node(p.Loc, neutral.Spread, lower(p.ValueOrNil)))
		case js_ast.PropertyGetter, js_ast.PropertySetter:
			members = append(members, node(p.Loc, neutral.Pair, l.value(p.Key), node(p.Loc, neutral.Unknown)))
		default:
			members = append(members, node(p.Key.Loc, neutral.Pair, l.value(p.Key), l.withFallback(lower(p.ValueOrNil), p.InitializerOrNil)))
		}
	}
	return closed(node(at, neutral.Object, members...), object.CloseBraceLoc)
}

// target lowers the left side of an assignment.
func (l *lowerer) target(e js_ast.Expr) *neutral.Node {
	switch d := e.Data.(type) {
	case *js_ast.EObject:
		return l.object(e.Loc, d, l.target)
	case *js_ast.EArray:
		var items []*neutral.Node
		for _, item := range d.Items {
			items = append(items, l.target(item))
		}
		return node(e.Loc, neutral.List, items...)
	case *js_ast.ESpread:
		return node(e.Loc, neutral.Spread, l.target(d.Value))
	case *js_ast.EBinary:
		return l.withFallback(l.target(d.Left), d.Right)
	}
	switch n := l.value(e); n.Op {
	case neutral.Name, neutral.Get:
		return n
	case neutral.Length: // setting it changes the list in a way that is not followed
		return node(e.Loc, neutral.Get, n.Kids[0], node(e.Loc, neutral.Unknown))
	}
	return temporary(e.Loc, "skipped")
}
