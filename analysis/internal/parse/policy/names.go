package policy

import (
	"cmp"
	"strings"

	"github.com/aglint/aglint/internal/spec/antigravity"
)

// mostHops bounds a chain of names, which may be a circle.
const mostHops = 16

// variable is a name in one scope.
type variable struct {
	bindings []*node // the names, parameters, imports and definitions that give it a value
	uses     []*node
	imported string // the dotted name that every import gives it
	assigned bool   // something other than that import gives it a value
}

type scopedName struct {
	scope *node
	name  string
}

// names knows what each name in a file refers to.
type names struct {
	variables map[scopedName]*variable
	of        map[*node]*variable // for each name and definition
	starred   []string            // the SDK's modules that are imported with *
	defined   map[string]bool
}

func resolveNames(root *node) *names {
	s := &names{variables: map[scopedName]*variable{}, of: map[*node]*variable{}, defined: map[string]bool{}}
	var uses []*node
	for n := range root.walk() {
		switch n.kind {
		case "Name":
			if n.get("ctx") == nil {
				uses = append(uses, n)
			} else if !n.parent.is("AnnAssign") || n.parent.get("value") != nil {
				s.assign(n)
			}
		case "arg":
			s.bind(n.parent.parent, n.text, n).assigned = true
		case "FunctionDef", "AsyncFunctionDef", "ClassDef":
			s.assign(n)
			s.defined[n.text] = true
		case "Import", "ImportFrom":
			for _, alias := range n.children {
				s.bindImport(n, alias)
			}
		case "Global", "Nonlocal":
			for name := range strings.FieldsSeq(n.text) {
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

func (s *names) bind(scope *node, name string, by *node) *variable {
	key := scopedName{scope, name}
	v := cmp.Or(s.variables[key], &variable{})
	s.variables[key], s.of[by], v.bindings = v, v, append(v.bindings, by)
	return v
}

// assign binds a name or a definition. One that only stands in for a failed import does not hide that import.
func (s *names) assign(n *node) {
	statement := n
	for statement.parent != nil && statement.field != "body" {
		statement = statement.parent
	}
	v := s.bind(scopeOf(n), n.text, n)
	v.assigned = v.assigned || !statement.parent.is("ExceptHandler") && !statement.get("value").is("NoneType")
}

func (s *names) bindImport(statement, alias *node) {
	name, as, _ := strings.Cut(alias.text, " ")
	dotted := name
	switch {
	case name == "*":
		if strings.HasPrefix(statement.text, antigravity.SDKPackage) {
			s.starred = append(s.starred, statement.text)
		}
		return
	case statement.is("ImportFrom"):
		dotted = statement.text + "." + name
	case as == "":
		name, _, _ = strings.Cut(name, ".")
		dotted = name
	}
	s.defined[name] = true
	v := s.bind(scopeOf(statement), cmp.Or(as, name), alias)
	if v.imported == "" {
		v.imported = dotted
	} else if cmp.Or(inSDK(v.imported), v.imported) != cmp.Or(inSDK(dotted), dotted) && !statement.parent.is("ExceptHandler") {
		v.assigned = true
	}
}

// scopeOf returns the node in whose namespace n is evaluated, or nil for the module itself.
func scopeOf(n *node) *node {
	for ; n.parent != nil; n = n.parent {
		if n.parent.is("Module", "ListComp", "SetComp", "DictComp", "GeneratorExp") || n.field == "body" && (n.parent.isFunction() || n.parent.is("ClassDef")) {
			break
		}
	}
	return n.parent
}

func (s *names) lookUp(use *node) *variable {
	own := scopeOf(use)
	for scope := own; scope != nil; scope = scopeOf(scope) {
		if v := s.variables[scopedName{scope, use.text}]; v != nil && (scope == own || !scope.is("ClassDef")) {
			return v
		}
	}
	return nil
}

// binding returns the one thing that gives a name its value, or nil.
func (s *names) binding(n *node) *node {
	if v := s.of[n]; n.is("Name") && v != nil && len(v.bindings) == 1 {
		return v.bindings[0]
	}
	return nil
}

// step returns the expression or the definition that a name was given once and for all, or nil.
func (s *names) step(n *node) *node {
	switch b := s.binding(n); {
	case b.is("Name") && b.parent.is("Assign", "AnnAssign"):
		return b.parent.get("value")
	case b.isFunction() && b.get("decorator_list") == nil:
		return b
	}
	return nil
}

// value follows names as far as they are certain.
func (s *names) value(n *node) *node {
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
func (s *names) dotted(n *node) string {
	suffix := ""
	for range mostHops {
		switch n = s.value(n); {
		case n.is("Attribute"):
			suffix, n = "."+n.text+suffix, n.get("value")
		case !n.is("Name"):
			return ""
		case s.of[n] != nil && s.of[n].imported != "" && !s.of[n].assigned:
			return s.of[n].imported + suffix
		case s.of[n] == nil && len(s.starred) > 0:
			return s.starredModule(n.text) + "." + n.text + suffix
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
func (s *names) sdkName(n *node) string { return inSDK(s.dotted(n)) }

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
func (s *names) sdkFunction(n *node) *antigravity.SDKFunction {
	if name, ok := strings.CutPrefix(s.sdkName(n), "policy."); ok {
		return antigravity.SDKFunctionNamed(name)
	}
	return nil
}

// isCallOf reports whether n calls something of the SDK's whose name ends so.
func (s *names) isCallOf(n *node, ending string) bool {
	return n.is("Call") && strings.HasSuffix(s.sdkName(n.get("func")), ending)
}

// keyword returns the value of a call's named argument, or nil. The name "" finds **arguments.
func keyword(call *node, name string) *node {
	for _, k := range call.all("keywords") {
		if k.text == name {
			return k.get("value")
		}
	}
	return nil
}
