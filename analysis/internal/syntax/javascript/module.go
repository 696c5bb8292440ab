package javascript

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/js_ast"
	"github.com/ije/esbuild-internal/js_lexer"
	"github.com/ije/esbuild-internal/logger"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
)

// lowerer lowers one file.
type lowerer struct {
	file            logger.Source
	tree            *js_ast.AST
	names           map[uint32]string // by symbol
	taken           map[string]bool
	reexported      []*neutral.Node // the modules of "export *"
	broke           bool            // a break was met in the innermost loop or switch
	baseConstructor string          // the member that super() stands for, in the innermost class
	depth           int
	tooDeep         bool
}

func newLowerer(file logger.Source, tree *js_ast.AST) *lowerer {
	l := &lowerer{file: file, tree: tree, names: map[uint32]string{}, taken: map[string]bool{}}
	for i, symbol := range tree.Symbols {
		if symbol.Kind == ast.SymbolUnbound {
			l.names[uint32(i)], l.taken[symbol.OriginalName] = symbol.OriginalName, true
		}
	}
	return l
}

// name gives each variable a name that no other in the file has, so that blocks need no Scope and var needs no hoisting.
func (l *lowerer) name(ref ast.Ref) string {
	for l.tree.Symbols[ref.InnerIndex].Link != ast.InvalidRef {
		ref = l.tree.Symbols[ref.InnerIndex].Link
	}
	name, ok := l.names[ref.InnerIndex]
	if !ok {
		if name = l.tree.Symbols[ref.InnerIndex].OriginalName; l.taken[name] {
			name = fmt.Sprint(name, "#", ref.InnerIndex)
		}
		l.names[ref.InnerIndex], l.taken[name] = name, true
	}
	return name
}

func (l *lowerer) variable(at logger.Loc, ref ast.Ref) *neutral.Node {
	return l.word(at, neutral.Name, l.name(ref))
}

// temporary returns a variable that belongs to the construct at this place.
func temporary(at logger.Loc, purpose string) *neutral.Node {
	return neutral.Var(fmt.Sprintf("<%s %d>", purpose, at.Start))
}

// word returns a node that covers the identifier at this place, if there is one.
func (l *lowerer) word(at logger.Loc, op neutral.Op, s string) *neutral.Node {
	n := with(at, op, s)
	if rest := l.file.Contents[at.Start:]; rest != "" && rest[0] != '"' && rest[0] != '\'' && rest[0] != '`' {
		n.Span.End += int(js_lexer.RangeOfIdentifier(l.file, at).Len)
	} else {
		n.Span.End += int(l.file.RangeOfString(at).Len)
	}
	return n
}

func node(at logger.Loc, op neutral.Op, kids ...*neutral.Node) *neutral.Node {
	return with(at, op, "", kids...)
}

// with returns a node that ends where its kids do. The parser says only where most things start.
func with(at logger.Loc, op neutral.Op, s string, kids ...*neutral.Node) *neutral.Node {
	n := &neutral.Node{Op: op, Text: s, Kids: kids, Span: text.Span{Start: int(at.Start), End: int(at.Start)}}
	for _, kid := range kids {
		if kid != nil {
			n.Span.End = max(n.Span.End, kid.Span.End)
		}
	}
	return n
}

// closed extends a node over its closing bracket.
func closed(n *neutral.Node, bracket logger.Loc) *neutral.Node {
	if bracket.Start > 0 {
		n.Span.End = max(n.Span.End, int(bracket.Start)+1)
	}
	return n
}

// descend reports whether the tree may grow a level. If so, the caller decrements depth when it is done.
func (l *lowerer) descend() bool {
	if l.depth >= deepestTree {
		l.tooDeep = true
		return false
	}
	l.depth++
	return true
}

func (l *lowerer) module() *neutral.Node {
	var statements []js_ast.Stmt
	for _, part := range l.tree.Parts {
		statements = append(statements, part.Stmts...)
	}
	body := l.block(logger.Loc{}, statements)
	exports := neutral.Var(neutral.Exports)
	if len(l.tree.NamedExports)+len(l.reexported) > 0 {
		exported := neutral.New(neutral.Object, l.reexported...)
		for _, name := range slices.Sorted(maps.Keys(l.tree.NamedExports)) {
			exported.Kids = append(exported.Kids, neutral.New(neutral.Pair, neutral.Str(name), neutral.Var(l.name(l.tree.NamedExports[name].Ref))))
		}
		body.Kids = append(body.Kids, neutral.New(neutral.Declare, exports, exported))
	} else if l.taken["module"] || l.taken["exports"] {
		start := neutral.New(neutral.Block, neutral.New(neutral.Declare, exports, neutral.New(neutral.Object)),
			neutral.New(neutral.Declare, neutral.Var("exports"), exports))
		body.Kids = slices.Insert(body.Kids, 0, start)
	}
	return body
}

// importOf returns the Import of a module, under the one name that the library knows it by.
func importOf(at logger.Loc, module string) *neutral.Node {
	module = strings.TrimPrefix(module, "node:")
	if module == "fs/promises" || module == "fs-extra" {
		module = "fs"
	}
	return with(at, neutral.Import, module)
}

func (l *lowerer) imported(record uint32) *neutral.Node {
	r := l.tree.ImportRecords[record]
	n := importOf(r.Range.Loc, r.Path.Text)
	n.Span.End = int(r.Range.End())
	return n
}

// computedImport lowers require(x) and import(x).
func (l *lowerer) computedImport(at logger.Loc, module js_ast.Expr) *neutral.Node {
	name := l.value(module)
	if name.Op != neutral.String {
		return node(at, neutral.Import, name)
	}
	n := importOf(at, name.Text)
	n.Span.End = name.Span.End
	return n
}

func (l *lowerer) moduleStatement(s js_ast.Stmt) *neutral.Node {
	switch d := s.Data.(type) {
	case *js_ast.SImport:
		return l.importStatement(s.Loc, d)
	case *js_ast.SExportFrom:
		all := node(s.Loc, neutral.Block)
		for _, item := range d.Items {
			all.Kids = append(all.Kids, l.importMember(item.Name, l.imported(d.ImportRecordIndex), item.OriginalName))
		}
		return all
	case *js_ast.SExportStar:
		if d.Alias != nil {
			return node(s.Loc, neutral.Declare, neutral.Var(l.name(d.NamespaceRef)), l.imported(d.ImportRecordIndex))
		}
		l.reexported = append(l.reexported, neutral.New(neutral.Spread, l.imported(d.ImportRecordIndex)))
	case *js_ast.SExportDefault:
		name := neutral.Var(l.name(d.DefaultName.Ref))
		exported := l.statement(d.Value)
		if exported.Op == neutral.Func && exported.Text == name.Text {
			return exported
		}
		return node(s.Loc, neutral.Declare, name, exported)
	}
	return node(s.Loc, neutral.Block)
}

func (l *lowerer) importStatement(at logger.Loc, s *js_ast.SImport) *neutral.Node {
	module := l.imported(s.ImportRecordIndex)
	all := node(at, neutral.Block, module)
	if s.StarNameLoc != nil {
		all.Kids = append(all.Kids, node(at, neutral.Declare, l.variable(*s.StarNameLoc, s.NamespaceRef), module))
	}
	if s.DefaultName != nil {
		all.Kids = append(all.Kids, l.importMember(*s.DefaultName, module, "default"))
	}
	if s.Items != nil {
		for _, item := range *s.Items {
			all.Kids = append(all.Kids, l.importMember(item.Name, module, item.Alias))
		}
	}
	return all
}

func (l *lowerer) importMember(local ast.LocRef, module *neutral.Node, member string) *neutral.Node {
	value := node(local.Loc, neutral.Get, module, neutral.Str(member))
	if member == "default" { // a library, or a CommonJS module, is its own default
		if strings.HasPrefix(module.Text, ".") {
			value = node(local.Loc, neutral.Default, value, module)
		} else {
			value = module
		}
	}
	return node(local.Loc, neutral.Declare, l.variable(local.Loc, local.Ref), value)
}
