package script

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// The names of streams.
const (
	stdin      = "stdin"
	stdout     = "stdout"
	stderr     = "stderr"
	someFile   = "file"
	nowhere    = "nowhere"
	transcript = "transcript"

	// What the cell of standard input holds in place of text.
	usedUp   = "used up"
	replaced = "replaced" // by the code of the program that reads it
)

// sink is where standard output goes: to Antigravity, if it is the zero value.
type sink struct {
	captured *cell
	stream   string
	file     *thing // the stream's name
}

// output is one text that was printed.
type output struct {
	text      *thing // nil before the first
	at        site
	before    value
	delivered bool // some path goes on from it to status 0
	mayObject bool // only some paths print it, and the script may then choose to fail
}

func (o *output) isReply() bool { return o.text != nil && strings.HasPrefix(o.text.text, "{") }

func (m *machine) evalStream(n *neutral.Node) value {
	name := map[neutral.Op]string{neutral.Stdin: stdin, neutral.Stdout: stdout, neutral.Stderr: stderr}[n.Op]
	return value{{kind: kindStream, text: name, at: m.siteOf(n)}}
}

func (m *machine) read(stream *thing) value {
	switch {
	case stream.kind == kindStream && stream.text == transcript:
		return value{{kind: kindField, origin: origin{in: model.InTranscript, encoded: true}}}
	case stream.kind == kindStream && stream.origin.in == fromProse:
		return value{{origin: stream.origin}}
	case m.copies[stream.name]:
		return wholePayload
	case stream.kind != kindStream || stream.text != stdin:
		return unknown
	}
	input := m.stdin.value
	if len(input) == 1 && input[0].kind == kindStream && m.stdout.stream != nowhere && (input[0].text == replaced || input[0].scope != m.environment || m.inShell()) {
		m.noteLostInput(stream.at, input[0])
	}
	if input.has(kindStream) { // go on as if it were fixed, to find what else is wrong
		input = join(input.without(kindStream), wholePayload)
	}
	if m.stdin == m.payloadInput && len(m.stdin.value.without(kindStream)) > 0 {
		m.set(m.stdin, value{{kind: kindStream, text: usedUp, at: stream.at, scope: m.environment}})
	}
	m.trace.ReadsInput = m.trace.ReadsInput || slices.ContainsFunc(input, (*thing).isWhole)
	return input
}

var wholePayload = value{{kind: kindField, origin: origin{in: model.InPayload, encoded: true}}}

func (m *machine) evalFeed(n *neutral.Node) value {
	input := m.eval(n.Kid(0)).each(func(t *thing) value {
		if t.kind == kindStream {
			return m.read(t)
		}
		return value{t}
	})
	outer := m.frame
	m.stdin = &cell{input}
	return m.within(outer, n.Kid(1))
}

func (m *machine) evalRedirect(n *neutral.Node) value {
	to, outer := m.eval(n.Kid(0)), m.frame
	switch {
	case len(to) == 1 && to[0].text == stdout:
	case n.Kid(1) == nil:
		m.set(m.muted, yes)
	case len(to) == 1 && to[0].kind == kindStream:
		m.stdout = sink{stream: to[0].text, file: to[0].name}
	default:
		m.stdout = sink{stream: someFile}
	}
	return m.within(outer, n.Kid(1))
}

// evalCapture gives the text without its last newlines, as a shell does.
func (m *machine) evalCapture(n *neutral.Node) value {
	outer, captured := m.frame, m.newCell(value{plain("")})
	m.stdout, m.yieldTo = sink{captured: captured}, nil
	m.within(outer, n.Kid(0))
	return captured.value.each(func(t *thing) value {
		if trimmed := strings.TrimRight(t.text, "\n"); t.kind == kindText && trimmed != t.text {
			t = t.cut(text.Span{End: len(trimmed)})
		}
		return value{t}
	})
}

func (m *machine) evalWrite(n *neutral.Node) value {
	to, v := m.eval(n.Kid(0)), m.eval(n.Kid(1))
	switch {
	case m.ended:
	case len(to) == 1 && to[0].kind == kindStream && to[0].text == stdout:
		m.write(v, m.siteOf(n))
	case len(to) == 1 && to[0].kind == kindStream && to[0].text == stderr:
		m.writeError(v, m.siteOf(n))
	default:
		m.lose([]value{v.where((*thing).isWhole)})
		if !to.has(kindStream) || slices.ContainsFunc(to, func(t *thing) bool { return t.text == stdout }) {
			m.write(unknown, m.siteOf(n)) // it may be standard output
		}
	}
	return yes
}

// write prints to wherever standard output goes.
func (m *machine) write(v value, at site) {
	switch {
	case m.stdout.captured != nil:
		m.set(m.stdout.captured, m.pairs(m.stdout.captured.value, v, func(a, b *thing) value { return m.concat(value{a}, value{b}) }))
	case m.stdout.stream == stderr:
		m.writeError(v, at)
	case m.stdout.stream == nowhere:
	case m.stdout.stream != "":
		if m.stdout.file != nil {
			m.copies[m.stdout.file] = len(v) == 1 && v[0].same(wholePayload[0])
		}
		m.lose([]value{v.where((*thing).isWhole)})
	case slices.Contains(m.muted.value, yes[0]):
		m.print(unknown, at)
	default:
		m.set(m.said, v)
		m.print(v, at)
	}
}

// writeError prints to standard error, and notes a reply that goes there. Where "2>&" may lead it back, nothing is noted.
func (m *machine) writeError(v value, at site) {
	m.set(m.said, v)
	for _, t := range v {
		if o := (&output{text: t, at: at}); o.isReply() && !slices.ContainsFunc(m.lowered, func(s *source) bool { return strings.Contains(s.text, "2>&") }) {
			once(m.reading, &m.trace.ErrorPrints, noteKey{"error print", t.text, "", at.resolve()}, func() model.Print { return *m.printOf(o) })
		}
	}
}

// print adds to what Antigravity gets. A reply that comes in pieces is kept until it is whole.
func (m *machine) print(v value, at site) {
	var pending, printed value
	for _, t := range m.product([]value{m.pending.value, v}) {
		if isUnfinished(t.text) {
			pending = join(pending, value{t})
			continue
		}
		if pending = join(pending, nothing); strings.TrimSpace(t.text) == "" {
			printed = join(printed, m.printed.value)
			continue
		}
		if len(m.isSwitched.value) == 1 && m.isSwitched.value[0] == yes[0] && !strings.HasPrefix(t.text, "{") {
			t = plain(hole)
		}
		o := &output{text: t, at: at, before: m.printed.value}
		m.outputs, printed = append(m.outputs, o), join(printed, value{{kind: kindOutput, output: o}})
	}
	if len(pending) > 1 { // some paths are in the midst of a reply, so what comes next cannot be told
		pending = value{plain(hole)}
	}
	if m.set(m.pending, pending); len(printed) > 0 {
		m.set(m.printed, printed)
	}
}

var nothing = value{plain("")}

// deliver notes that these outputs, and all before them, reach Antigravity with status 0.
func (m *machine) deliver(printed value) {
	for printed = slices.Clone(printed); len(printed) > 0; {
		o := printed[len(printed)-1].output
		if printed = printed[:len(printed)-1]; !o.delivered {
			o.delivered, printed = true, append(printed, o.before...)
		}
	}
}
