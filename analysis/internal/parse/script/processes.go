package script

import (
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// process is what one running program has to itself.
type process struct {
	parent      *process
	main        *source
	args        *contents
	environment *scope // what it has added to its environment
	inherited   *scope // the variables of the shell that started it, which is taken to export them all
	modules     map[string]*cell
	muted       *cell // whether it has sent its own standard output elsewhere
	status      *cell // the one that it will end with
}

func (m *machine) evalArgs(*neutral.Node) value {
	return m.newList(&contents{items: m.args.items, open: m.args.open, isArgs: true})
}

func (m *machine) evalOptions(n *neutral.Node) value {
	return value{{kind: kindOptions, decoded: m.eval(n.Kid(0)).where(func(t *thing) bool { return t.kind == kindObject })}}
}

// option returns the value of --name or -name, as a parser of options would.
func (m *machine) option(options *thing, name string) value {
	for _, t := range options.decoded {
		if c := t.inside(); c.index(name) >= 0 {
			return m.memberOf(c, name)
		}
	}
	for i, arg := range m.args.items {
		word, _ := arg.known()
		flag, joined, isJoined := strings.Cut(word, "=")
		switch {
		case !strings.HasPrefix(flag, "-") || text.Fold(flag) != text.Fold(name):
		case isJoined:
			return value{plain(joined)}
		case i+1 < len(m.args.items) && !strings.HasPrefix(m.args.items[i+1][0].text, "-"):
			return m.args.items[i+1]
		default:
			return yes
		}
	}
	return value{{kind: kindUnknown, text: notGiven}}
}

// notGiven marks an option that the command leaves out. Its default is not known, but as a switch it is off.
const notGiven = "not given"

// runProcess follows a program from its start to its end, and gives its exit status.
func (m *machine) runProcess(src *source, args *contents) value {
	const deepestProcess = 6
	if m.nesting >= deepestProcess || m.active[src.tree] > 0 {
		return m.unfollowed()
	}
	m.nesting++
	m.active[src.tree]++
	outer, parent, top := m.frame, m.process, &scope{isTop: true}
	m.process = &process{parent: parent, main: src, args: args, environment: &scope{}, modules: map[string]*cell{}, muted: &cell{no}, status: &cell{number(0)}}
	if parent != nil {
		m.muted.value = parent.muted.value
		m.inherited = m.scope
	}
	m.source, m.scope = src, top
	if m.inShell() {
		top.declare(neutral.Positional).value = m.evalArgs(nil)
		top.declare("0").value = m.evalScriptPath(nil)
	}
	status := m.runApart(outer, src.tree)
	m.process = parent
	m.nesting--
	m.active[src.tree]--
	return status
}

// runApart runs a body whose jumps and working directory end with it.
func (m *machine) runApart(outer frame, body *neutral.Node) value {
	end, dir := m.newLanding(), m.cwd.value
	m.exitTo, m.returnTo, m.breakTo, m.continueTo, m.throwTo, m.yieldTo = end, end, nil, nil, nil, nil
	if last := m.eval(body); m.inShell() {
		m.exit(last.each(commandStatus))
	} else {
		m.exit(m.status.value)
	}
	m.frame = outer
	status := m.land(end, nil)
	m.set(m.cwd, dir)
	return status
}

// commandStatus returns the exit status of a shell whose last command gave t.
func commandStatus(t *thing) value {
	switch {
	case t.kind == kindNumber:
		return value{t}
	case t.kind == kindNull || t == yes[0]:
		return number(0)
	case t == no[0]:
		return value{t}
	}
	return unknown
}

func (m *machine) evalSubshell(n *neutral.Node) value {
	outer, muted, printed := m.frame, m.muted.value, m.printed.value
	m.scope = &scope{parent: m.scope, isTop: true}
	status := m.runApart(outer, n.Kid(0))
	if m.set(m.muted, muted); m.stdout != (sink{}) {
		m.set(m.printed, printed)
	}
	return status
}

// unfollowed stands for a script that could not be read, which may do anything.
func (m *machine) unfollowed() value {
	m.trace.ReadsInput, m.trace.Incomplete, m.trace.WritesFile = true, true, true
	m.write(unknown, m.caller)
	return unknown
}

func (m *machine) evalStart(n *neutral.Node) value {
	name, args := m.eval(n.Kid(0)), m.itemsOf(m.eval(n.Kid(1)))
	if n.Text == neutral.PackageScript {
		return m.runPackageScript(name, args)
	}
	file := m.locate(name)
	if file == "" {
		m.notePath(name, model.Passed, m.siteOf(n))
		return m.unfollowed()
	}
	if src := m.load(file, n.Text, m.siteOf(n)); src != nil {
		return m.runProcess(src, args)
	}
	return m.unfollowed()
}

func (m *machine) evalInline(n *neutral.Node) value {
	code, args := m.eval(n.Kid(0)), m.itemsOf(m.eval(n.Kid(1)))
	if len(code) != 1 || code[0].kind != kindText {
		return m.unfollowed()
	}
	if file := m.loadedBy(code[0].text); file != "" && n.Text != neutral.Shell && m.nesting == 1 {
		if src := m.load(file, "", m.siteOf(n)); src != nil {
			return m.runProcess(src, args)
		}
	}
	src := m.embed(code[0], n.Text, m.siteOf(n))
	if src == nil {
		return m.unfollowed()
	}
	outer := m.stdin
	defer func() { m.stdin = outer }()
	if n.Kid(2) != nil {
		m.stdin = &cell{value{{kind: kindStream, text: replaced, at: m.siteOf(n)}}}
	}
	return m.runProcess(src, args)
}

func (m *machine) evalInclude(n *neutral.Node) value {
	name := m.eval(n.Kid(0))
	m.notePath(name, model.Passed, m.siteOf(n))
	var src *source
	if file := m.locate(name); file != "" {
		src = m.load(file, m.source.languageName, m.siteOf(n))
	}
	if src == nil || m.active[src.tree] > 0 {
		m.set(m.cwd, join(m.cwd.value, unknown))
		m.trace.ReadsInput, m.trace.Incomplete = true, true
		return unknown
	}
	outer := m.frame
	for m.scope.variables[neutral.Words] != nil { // its functions outlive the command that loads them
		m.scope = m.scope.parent
	}
	return m.runHere(outer, src)
}

// runHere runs a file or a piece of code in the present scope.
func (m *machine) runHere(outer frame, src *source) value {
	m.active[src.tree]++
	back := m.newLanding()
	m.source, m.returnTo = src, back
	v := m.land(back, m.within(outer, src.tree))
	m.active[src.tree]--
	return v
}

func (m *machine) evalEval(n *neutral.Node) value {
	return m.forEach(m.eval(n.Kid(0)), func(code *thing) value {
		if code.kind == kindText && !strings.HasPrefix(code.text, hole) {
			if src := m.embed(code, n.Text, m.siteOf(n)); src != nil && m.active[src.tree] == 0 {
				return m.runHere(m.frame, src)
			}
		}
		m.trace.Incomplete = true
		return unknown
	})
}
