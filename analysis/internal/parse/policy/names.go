package policy

import (
	"cmp"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/python"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// mostHops bounds a chain of names, which may be a circle.
const mostHops = 16

// variable is a name in one scope.
type variable struct {
	bindings []*python.Node // the names, parameters, imports and definitions that give it a value
	uses     []*python.Node
	imported string // the dotted name that every import gives it
	assigned bool   // something other than that import gives it a value
}

type scopedName struct {
	scope *python.Node
	name  string
}

// names knows what each name in a file refers to.
type names struct {
	variables map[scopedName]*variable
	of        map[*python.Node]*variable // for each name and definition
	starred   []string                   // the SDK's modules that are imported with *
	defined   map[string]bool
}

func resolveNames(root *python.Node) *names {
	s := &names{variables: map[scopedName]*variable{}, of: map[*python.Node]*variable{}, defined: map[string]bool{}}
	var uses []*python.Node
	for n := range root.Walk() {
		switch n.Kind {
		case "Name":
			if n.Get("ctx") == nil {
				uses = append(uses, n)
			} else if !n.Parent.Is("AnnAssign") || n.Parent.Get("value") != nil {
				s.assign(n)
			}
		case "arg":
			s.bind(n.Parent.Parent, n.Text, n).assigned = true
		case "FunctionDef", "AsyncFunctionDef", "ClassDef":
			s.assign(n)
			s.defined[n.Text] = true
		case "Import", "ImportFrom":
			for _, alias := range n.Children {
				s.bindImport(n, alias)
			}
		case "Global", "Nonlocal":
			for name := range strings.FieldsSeq(n.Text) {
				for scope := scopeOf(n); scope != nil; scope = scopeOf(scope) {
					s.bind(scope, name, n)
				}
			}
		}
	}
	for _, use := range uses {
		if v := s.lookUp(use); v != nil {
			s.of[use], v.uses = v, append(v.uses, use)
		}
	}
	return s
}

func (s *names) bind(scope *python.Node, name string, by *python.Node) *variable {
	key := scopedName{scope, name}
	v := cmp.Or(s.variables[key], &variable{})
	s.variables[key], s.of[by], v.bindings = v, v, append(v.bindings, by)
	return v
}

// assign binds a name or a definition. One that only stands in for a failed import does not hide that import.
func (s *names) assign(n *python.Node) {
	statement := n
	for statement.Parent != nil && statement.Field != "body" {
		statement = statement.Parent
	}
	v := s.bind(scopeOf(n), n.Text, n)
	v.assigned = v.assigned || !statement.Parent.Is("ExceptHandler") && !statement.Get("value").Is("NoneType")
}

func (s *names) bindImport(statement, alias *python.Node) {
	name, as, _ := strings.Cut(alias.Text, " ")
	dotted := name
	switch {
	case name == "*":
		if strings.HasPrefix(statement.Text, antigravity.SDKPackage) {
			s.starred = append(s.starred, statement.Text)
		}
		return
	case statement.Is("ImportFrom"):
		dotted = statement.Text + "." + name
	case as == "":
		name, _, _ = strings.Cut(name, ".")
		dotted = name
	}
	s.defined[name] = true
	v := s.bind(scopeOf(statement), cmp.Or(as, name), alias)
	if v.imported == "" {
		v.imported = dotted
	} else if cmp.Or(inSDK(v.imported), v.imported) != cmp.Or(inSDK(dotted), dotted) && !statement.Parent.Is("ExceptHandler") {
		v.assigned = true
	}
}

// scopeOf returns the node in whose namespace n is evaluated, or nil for the module itself.
func scopeOf(n *python.Node) *python.Node {
	for ; n.Parent != nil; n = n.Parent {
		if n.Parent.Is("Module", "ListComp", "SetComp", "DictComp", "GeneratorExp") || n.Field == "body" && (n.Parent.IsFunction() || n.Parent.Is("ClassDef")) {
			break
		}
	}
	return n.Parent
}

func (s *names) lookUp(use *python.Node) *variable {
	own := scopeOf(use)
	for scope := own; scope != nil; scope = scopeOf(scope) {
		if v := s.variables[scopedName{scope, use.Text}]; v != nil && (scope == own || !scope.Is("ClassDef")) {
			return v
		}
	}
	return nil
}

// binding returns the one thing that gives a name its value, or nil.
func (s *names) binding(n *python.Node) *python.Node {
	if v := s.of[n]; n.Is("Name") && v != nil && len(v.bindings) == 1 {
		return v.bindings[0]
	}
	return nil
}

// step returns the expression or the definition that a name was given once and for all, or nil.
func (s *names) step(n *python.Node) *python.Node {
	switch b := s.binding(n); {
	case b.Is("Name") && b.Parent.Is("Assign", "AnnAssign"):
		return b.Parent.Get("value")
	case b.IsFunction() && b.Get("decorator_list") == nil:
		return b
	}
	return nil
}

// value follows names as far as they are certain.
func (s *names) value(n *python.Node) *python.Node {
	for range mostHops {
		next := s.step(n)
		if next == nil {
			break
		}
		n = next
	}
	return n
}

// dotted returns the imported name that an expression stands for, or "".
func (s *names) dotted(n *python.Node) string {
	suffix := ""
	for range mostHops {
		switch n = s.value(n); {
		case n.Is("Attribute"):
			suffix, n = "."+n.Text+suffix, n.Get("value")
		case !n.Is("Name"):
			return ""
		case s.of[n] != nil && s.of[n].imported != "" && !s.of[n].assigned:
			return s.of[n].imported + suffix
		case s.of[n] == nil && len(s.starred) > 0:
			return s.starredModule(n.Text) + "." + n.Text + suffix
		default:
			return ""
		}
	}
	return ""
}

func (s *names) starredModule(name string) string {
	if antigravity.SDKFunctionNamed(name) != nil || name == "Decision" {
		for _, module := range s.starred {
			if inSDK(module) == "policy" {
				return module
			}
		}
	}
	return antigravity.SDKPackage
}

// sdkName is inSDK for an expression.
func (s *names) sdkName(n *python.Node) string { return inSDK(s.dotted(n)) }

// inSDK returns a name below the SDK's package without the modules that export it more than once:
// "policy.deny", "BuiltinTools.FINISH". It returns "" for any other name.
func inSDK(dotted string) string {
	name, ok := strings.CutPrefix(dotted, antigravity.SDKPackage+".")
	if !ok {
		return ""
	}
	return strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(name, "hooks."), "hooks."), "types.")
}

// sdkFunction returns the function of the policy module that an expression stands for, or nil.
func (s *names) sdkFunction(n *python.Node) *antigravity.SDKFunction {
	if name, ok := strings.CutPrefix(s.sdkName(n), "policy."); ok {
		return antigravity.SDKFunctionNamed(name)
	}
	return nil
}

// isCallOf reports whether n calls something of the SDK's whose name ends so.
func (s *names) isCallOf(n *python.Node, ending string) bool {
	return n.Is("Call") && strings.HasSuffix(s.sdkName(n.Get("func")), ending)
}

// keyword returns the value of a call's named argument, or nil. The name "" finds **arguments.
func keyword(call *python.Node, name string) *python.Node {
	for _, k := range call.All("keywords") {
		if k.Text == name {
			return k.Get("value")
		}
	}
	return nil
}
