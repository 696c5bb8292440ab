package transcript

import (
	"encoding/json"
	"strings"
)

// stepFields are the fields of an Antigravity line.
type stepFields struct {
	index                   int64
	hasIndex                bool
	source, status, created string
	content, errorText      rawValue
	calls                   []*Call
	exit                    *int
	tokens                  *Tokens
	cutContent, cutCalls    bool
	truncated               bool // has truncated_fields, which only the short log does
	plainArg                bool // has an argument that is no string, which the short log never does
	malformed               bool
}

// emptied keeps the buffers for the next line.
func (f *stepFields) emptied() stepFields {
	f.content.reset()
	f.errorText.reset()
	return stepFields{content: f.content, errorText: f.errorText}
}

func (f *stepFields) read(s *scanner, key, typ string) {
	switch key {
	case "step_index":
		f.index, f.hasIndex = s.integer()
	case "source":
		f.source = s.name()
	case "status":
		f.status = s.name()
	case "created_at":
		f.created = s.name()
	case "content":
		limit := maxResult
		if typ == "" || isPlanner(typ) {
			limit = maxValue
		}
		s.keep(&f.content, limit)
	case "error":
		s.keep(&f.errorText, maxResult)
	case "exit_code":
		if n, ok := s.integer(); ok {
			f.exit = new(int(n))
		}
	case "tool_calls":
		isNull := s.next() == 'n'
		if !s.array(func() { f.readCall(s) }) && !isNull {
			f.malformed = true
		}
	case "truncated_fields":
		s.array(func() {
			field := s.name()
			f.truncated = true
			f.cutContent = f.cutContent || field == "content"
			f.cutCalls = f.cutCalls || field == "tool_calls"
		})
	default:
		readCount(s, key, &f.tokens)
	}
}

func (f *stepFields) readCall(s *scanner) {
	call := &Call{Outcome: Unknown}
	s.object(func(key string) {
		switch key {
		case "name":
			call.Tool = s.name()
		case "args":
			var allStrings, ok bool
			call.Args, allStrings, ok = readArgs(s)
			f.plainArg = f.plainArg || !allStrings
			f.malformed = f.malformed || !ok
		}
	})
	f.malformed = f.malformed || call.Tool == ""
	f.calls = append(f.calls, call) // even a nameless one, which holds its place among the results
}

// TOOL_CALL is found only in fixtures that people write.
func isPlanner(typ string) bool { return typ == "PLANNER_RESPONSE" || typ == "TOOL_CALL" }

func (r *record) isStep() bool {
	f := &r.step
	return f.hasIndex && (r.typ != "" || f.source != "" || len(f.calls) > 0) ||
		isPlanner(r.typ) || r.typ == "USER_INPUT" || f.source == "MODEL"
}

type stepKind uint8

const (
	noteStep stepKind = iota
	inputStep
	plannerStep
	resultStep
	taskEndStep // the message that tells how a background task ended
)

// A stepID is the same for two copies of one step, in one log or in two.
type stepID struct {
	index        int64
	typ, created string
}

// A step is what is kept of an Antigravity line.
type step struct {
	stepID
	file     string
	line     int
	kind     stepKind
	cutCalls bool
	calls    []*Call
	said     Text
	tokens   *Tokens
	result   *result
}

func newStep(r *record, defaultIndex int64) *step {
	f := &r.step
	st := &step{stepID: stepID{f.index, r.typ, f.created}, line: r.line, tokens: f.tokens}
	if !f.hasIndex {
		st.index = defaultIndex
	}
	switch {
	case isPlanner(r.typ) || len(f.calls) > 0:
		st.kind, st.calls, st.cutCalls = plannerStep, f.calls, f.cutCalls
		if st.said = f.content.text(maxValue); string(f.content.json) == "null" {
			st.said = Text{}
		}
		st.said.Cut = st.said.Cut || f.cutContent
	case r.typ == "USER_INPUT":
		st.kind = inputStep
	case r.typ == "SYSTEM_MESSAGE":
		if st.result = taskEnd(f); st.result != nil {
			st.kind = taskEndStep
		}
	case f.source == "MODEL" || r.typ == "ERROR_MESSAGE" || f.source == "" && r.typ == "GENERIC":
		st.kind, st.result = resultStep, newResult(f, r.typ)
	}
	return st
}

// looksEncoded reports whether an argument could be from the short log, where each is JSON text in a string.
func looksEncoded(arg Text) bool {
	_, cut := cutStart(arg.Value)
	return arg.Cut || cut && strings.IndexAny(arg.Value, `"[{`) == 0 || json.Valid([]byte(arg.Value))
}

// decodeArg removes the short log's second encoding. A cut value has lost its end, and so no longer parses.
func decodeArg(arg Text, stepIsCut bool) Text {
	raw := []byte(arg.Value)
	if json.Valid(raw) {
		return Text{Value: unquote(raw), Cut: arg.Cut}
	}
	start, marked := cutStart(arg.Value)
	if !marked && !stepIsCut && !arg.Cut {
		return arg
	}
	return Text{Value: unquote([]byte(start)), Cut: true}
}

// cutStart returns what precedes a final truncation marker.
func cutStart(s string) (string, bool) {
	if at := strings.LastIndex(s, "\n<truncated "); at >= 0 && strings.HasSuffix(s, " bytes>") {
		return s[:at], true
	}
	return s, false
}
