package script

import (
	"slices"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/model"
)

// function is a Func, with the variables that it can see.
type function struct {
	node   *neutral.Node
	scope  *scope
	source *source
}

// arguments are those of one call.
type arguments struct {
	contents // the positional ones as items, and the keywords as members
	self     value
}

func (a *arguments) all() []value {
	all := append(slices.Clone(a.items), a.self)
	for _, keyword := range a.members {
		all = append(all, keyword.value)
	}
	return all
}

func (m *machine) evalFunc(n *neutral.Node) value {
	return value{{kind: kindFunction, function: &function{n, m.scope, m.source}}}
}

func (m *machine) evalClass(n *neutral.Node) value {
	body := &contents{open: true, opaque: true} // a base may not be known
	for _, kid := range n.Kids {
		if kid == nil {
			continue
		} else if kid.Op == neutral.Spread {
			for _, base := range m.eval(kid.Kid(0)).where(func(t *thing) bool { return t.kind == kindClass }) {
				for _, inherited := range base.inside().members {
					body.put(inherited)
				}
			}
		} else if kid.Op == neutral.Func {
			body.put(member{key: kid.Text, value: m.evalFunc(kid)})
		} else if target := kid.Kid(0); kid.Op == neutral.Declare && target != nil {
			body.put(member{key: target.Text, value: m.eval(kid.Kid(1))})
		}
	}
	return m.newContainer(kindClass, body, site{})
}

func (m *machine) evalCall(n *neutral.Node) value {
	callee := n.Kid(0)
	if callee == nil {
		return unknown
	}
	var receiver, name, functions value
	if callee.Op == neutral.Get {
		receiver, name = m.eval(callee.Kid(0)), m.eval(callee.Kid(1))
	} else {
		functions = m.eval(callee)
	}
	args := m.evalArguments(n.Kids[1:])
	outer := m.caller
	defer func() { m.caller = outer }()
	if m.caller = m.siteOf(n); callee.Op == neutral.Get {
		return m.callMethod(receiver, name, args)
	}
	return m.call(functions, args)
}

func (m *machine) evalArguments(nodes []*neutral.Node) (args arguments) {
	for _, n := range nodes {
		switch {
		case n != nil && n.Op == neutral.Keyword:
			args.put(member{key: n.Text, at: m.siteOf(n), value: m.eval(n.Kid(0))})
		case n != nil && n.Op == neutral.Spread:
			m.spread(&args.contents, m.eval(n.Kid(0)))
		default:
			args.add(m.eval(n))
		}
	}
	return args
}

func (m *machine) callMethod(receiver, name value, args arguments) value {
	key, isKnown := name.known()
	if given := receiver.without(kindNull); len(given) > 0 {
		receiver = given
	}
	hasOwn := func(t *thing) bool {
		return !isKnown || t.kind == kindModule || t.kind == kindOptions || t.kind == kindLibrary && m.isLibraryMember(t, key) || t.kind == kindFunction && t.text != "" ||
			(t.kind == kindObject || t.kind == kindClass) && t.inside().index(key) >= 0
	}
	owners, others := receiver.where(hasOwn), receiver.where(func(t *thing) bool { return !hasOwn(t) })
	return m.fork(min(len(owners), 1)+min(len(others), 1), func(i int) value {
		if i == 0 && len(owners) > 0 {
			args.self = owners.without(kindModule).without(kindLibrary)
			return m.call(m.get(owners, name), args)
		}
		args.self = others
		if method := m.language().Methods[key]; method != nil {
			return m.apply(&function{method, nil, m.source}, args)
		}
		return m.lose(args.all())
	})
}

// isLibraryMember tells os.write(...) from stream.write(...), where the stream came out of some unknown library.
func (m *machine) isLibraryMember(library *thing, name string) bool {
	return m.language().Library[library.text+"."+name] != nil || m.language().Methods[name] == nil
}

func (m *machine) call(functions value, args arguments) value {
	callable := functions.where(func(t *thing) bool { return t.kind == kindFunction || t.kind == kindClass })
	if len(callable) < len(functions.without(kindNull)) || len(callable) == 0 {
		callable = append(slices.Clip(callable), unknown...)
	}
	return m.forEach(callable, func(t *thing) value {
		switch t.kind {
		case kindFunction:
			return m.apply(t.function, args)
		case kindClass:
			return m.construct(t, args)
		}
		return m.lose(args.all())
	})
}

func (m *machine) construct(class *thing, args arguments) value {
	body := class.inside()
	args.self = m.newContainer(kindObject, body, m.caller)
	if i := body.index(neutral.Constructor); i >= 0 {
		m.call(body.members[i].value, args)
	} else {
		m.lose(args.all())
	}
	return args.self
}

// apply follows a call of a function.
func (m *machine) apply(f *function, args arguments) value {
	const deepestRecursion = 4 // enough for a search of the payload
	isLibrary := f.node.Span.End == 0
	if calls := m.active[f.node]; len(f.node.Kids) == 0 || !isLibrary && (calls >= deepestRecursion || calls > 0 && (m.isThrifty() || !slices.ContainsFunc(slices.Concat(args.items...), (*thing).isInput))) {
		return m.lose(args.all())
	}
	m.active[f.node]++
	defer func() { m.active[f.node]-- }()
	outer, last := m.frame, len(f.node.Kids)-1
	if !isLibrary {
		m.source = f.source
	}
	if m.scope = (&scope{parent: f.scope}); len(args.self) > 0 {
		m.scope.declare(neutral.Self).value = args.self
	}
	m.bindParameters(f.node.Kids[:last], args)
	if body := f.node.Kids[last]; isLibrary && body.Op == neutral.Return {
		return m.within(outer, body.Kid(0))
	}
	back := m.newLanding()
	m.returnTo, m.breakTo, m.continueTo = back, nil, nil
	m.within(outer, f.node.Kids[last])
	return m.land(back, null)
}

func (m *machine) bindParameters(params []*neutral.Node, args arguments) {
	rest := args.items
	for _, param := range params {
		var v value
		keyword := args.index(param.Text)
		switch {
		case param.Op == neutral.Spread:
			v, rest, param = m.newList(&contents{items: rest, open: args.open}), nil, param.Kid(0)
		case param.Op == neutral.Keyword:
			others := slices.DeleteFunc(slices.Clone(args.members), func(given member) bool {
				return slices.ContainsFunc(params, func(p *neutral.Node) bool { return p.Text == given.key })
			})
			v = m.newContainer(kindObject, &contents{members: others, open: args.open}, m.caller)
		case keyword >= 0:
			v = args.members[keyword].value
		case len(rest) > 0:
			v, rest = rest[0], rest[1:]
		case args.open && param.Span.End > 0:
			v = unknown
		default:
			v = m.eval(param.Kid(0))
		}
		if param != nil {
			m.scope.declare(param.Text).value = v
		}
	}
}

// lose hands values to code that cannot be followed, which may call or change them. What comes back is unknown,
// though text that was made from a field is still traced to it.
func (m *machine) lose(values []value) value {
	result := unknown
	for _, t := range slices.Concat(values...) {
		switch {
		case t.kind == kindFunction && t.function.node.Span.End > 0 && m.active[t.function.node] == 0:
			m.maybe(func() { m.callBack(t.function) })
		case t.kind == kindList || t.kind == kindObject:
			m.loseContents(t)
		case t.kind == kindStream && t.text == stdin:
			m.trace.ReadsInput, m.trace.Incomplete = true, true
		case t.isWhole():
			m.trace.Incomplete = true
		case t.origin.in == model.InPayload && result[0].kind == kindUnknown:
			result = value{altered(t)}
		}
	}
	return result
}

// callBack follows a function that unknown code may call. Most often that is to handle an error or a signal.
func (m *machine) callBack(f *function) {
	outer := m.onError
	m.onError = true
	m.apply(f, arguments{contents: contents{open: true}})
	m.onError = outer
}

func (m *machine) loseContents(t *thing) {
	c := t.inside()
	for _, mem := range c.members {
		m.trace.Incomplete = m.trace.Incomplete || slices.ContainsFunc(mem.value, (*thing).isWhole)
	}
	if !c.open {
		m.update(value{t}, func(c *contents) { c.open = true })
	}
}

func altered(t *thing) *thing {
	from := t.origin
	from.altered = true
	return &thing{kind: kindField, origin: from}
}
