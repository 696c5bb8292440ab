package script

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// scope holds the variables of a block, a call or a module.
type scope struct {
	variables map[string]*cell
	parent    *scope
	isTop     bool // of a module or a subshell: no assignment reaches beyond it
}

// declare returns the cell of a variable in this very scope.
func (s *scope) declare(name string) *cell {
	c := s.variables[name]
	if c == nil {
		if s.variables == nil {
			s.variables = map[string]*cell{}
		}
		c = &cell{unassigned}
		s.variables[name] = c
	}
	return c
}

// assignable returns the cell that an assignment changes.
func (s *scope) assignable(name string) *cell {
	for ; !s.isTop && s.parent != nil; s = s.parent {
		if c := s.variables[name]; c != nil {
			return c
		}
	}
	return s.declare(name)
}

// lookUp returns what a variable may hold, and whether it may also not be set.
func (s *scope) lookUp(name string) (v value, mayBeUnset bool) {
	for ; s != nil; s = s.parent {
		if c := s.variables[name]; c != nil {
			if v = join(v, c.value.without(kindUnset)); len(c.value) > 0 && !c.value.has(kindUnset) {
				return v, false
			}
		}
	}
	return v, true
}

func (m *machine) evalName(n *neutral.Node) value {
	v, mayBeUnset := m.scope.lookUp(n.Text)
	switch {
	case !mayBeUnset:
		return v
	case m.inShell() && len(v) > 0:
		return join(v, value{plain("")})
	case m.inShell() && !m.trace.Incomplete && n.Text != strings.ToUpper(n.Text) && !antigravity.IsUnsetVariable(n.Text): // the environment's names are capitals
		return nothing
	case m.inShell():
		return m.variable(n.Text, m.siteOf(n))
	case len(v) > 0:
		return v
	}
	return m.library(n.Text, m.siteOf(n))
}

// library returns what a global name or a library's member stands for.
func (m *machine) library(name string, at site) value {
	const longestName = 200
	entry := m.language().Library[name]
	if len(name) > longestName {
		return unknown
	} else if module := m.packages[name]; module != nil {
		return module
	} else if entry == nil {
		return value{{kind: kindLibrary, text: name}}
	}
	outer := m.frame
	m.scope, m.caller = &scope{}, at
	v := m.within(outer, entry)
	if entry.Op == neutral.Func && len(v) == 1 {
		v[0].text = name // a function can have members too, as Object has
	}
	return v
}

func (m *machine) evalAssign(n *neutral.Node) value {
	v := m.eval(n.Kid(1))
	if m.bind(n.Kid(0), v, n.Op == neutral.Declare); m.inShell() {
		return yes
	}
	return v
}

// bind gives a value to a variable, a member or a pattern.
func (m *machine) bind(target *neutral.Node, v value, declares bool) {
	if m.ended || target == nil {
		return
	}
	switch target.Op {
	case neutral.Name:
		if declares {
			m.set(m.scope.declare(target.Text), v)
		} else {
			m.set(m.scope.assignable(target.Text), v)
		}
	case neutral.Get:
		m.setMember(m.eval(target.Kid(0)), m.eval(target.Kid(1)), v)
	case neutral.Default:
		m.bind(target.Kid(0), m.orDefault(v, target.Kid(1)), declares)
	case neutral.Spread:
		if len(target.Kids) == 0 {
			m.importAll(v)
		}
		m.bind(target.Kid(0), m.lose([]value{v}), declares)
	case neutral.List, neutral.Object:
		for i, part := range target.Kids {
			m.bindPart(part, i, v, declares)
		}
	default:
		m.lose([]value{v})
	}
}

func (m *machine) bindPart(part *neutral.Node, index int, whole value, declares bool) {
	switch {
	case part == nil:
	case part.Op == neutral.Spread:
		m.bind(part, whole, declares)
	case part.Op == neutral.Pair:
		m.bind(part.Kid(1), m.get(whole, m.eval(part.Kid(0))), declares)
	default:
		m.bind(part, m.get(whole, value{{kind: kindNumber, text: strconv.Itoa(index), at: m.siteOf(part)}}), declares)
	}
}

// narrow drops from the variables in a condition what they cannot hold, now that it is known to be true or false.
func (m *machine) narrow(condition *neutral.Node, holds bool) {
	if condition == nil {
		return
	}
	switch condition.Op {
	case neutral.Not:
		m.narrow(condition.Kid(0), !holds)
	case neutral.And, neutral.Or:
		if holds == (condition.Op == neutral.And) {
			m.narrow(condition.Kid(0), holds)
			m.narrow(condition.Kid(1), holds)
		}
	case neutral.Name:
		m.keep(condition, func(t *thing) bool { return m.mayBe(t, holds) })
	case neutral.IsType:
		m.keep(condition.Kid(0), func(t *thing) bool { return slices.Contains(m.isType(t, condition.Text), boolean(holds, !holds)[0]) })
	case neutral.Equal:
		if other := condition.Kid(1); other != nil && (other.Op == neutral.Null || other.Op == neutral.String) {
			fixed := m.eval(other)
			m.keep(condition.Kid(0), func(t *thing) bool {
				return len(fixed) == 0 || slices.Contains(m.equal(t, fixed[0], condition.Text != ""), boolean(holds, !holds)[0])
			})
		}
	}
}

func (m *machine) keep(variable *neutral.Node, possible func(*thing) bool) {
	if variable == nil || variable.Op != neutral.Name {
		return
	}
	for s := m.scope; s != nil; s = s.parent {
		if c := s.variables[variable.Text]; c != nil {
			if left := c.value.where(possible); len(left) > 0 && len(left) < len(c.value) {
				m.set(c, left)
			}
			return
		}
	}
}

// variable reads the environment.
func (m *machine) variable(name string, at site) value {
	for p := m.process; p != nil; p = p.parent {
		if v, _ := p.environment.lookUp(name); len(v) > 0 {
			return v
		} else if v, _ := p.inherited.lookUp(name); len(v) > 0 {
			return v
		}
	}
	read := m.noteVariable(name, at)
	switch {
	case read.Unset:
		return value{{kind: kindNull, unset: read}}
	case name == antigravity.ConversationVariable:
		return m.field(origin{in: model.InPayload, path: "conversationId"}, at)
	case name == "PWD":
		return m.evalCwd(nil)
	case name == "HOME" && m.env.Home != "":
		return value{plain(filepath.ToSlash(m.env.Home))}
	case name == "PLUGIN_ROOT" && m.file.Plugin != "":
		return value{plain(filepath.ToSlash(m.file.Plugin))}
	case isDebugSwitch(name):
		return null
	case !isUsualVariable(name) && name == strings.ToUpper(name) && strings.Contains(name, "_"):
		return someSwitch
	}
	return unknown
}
