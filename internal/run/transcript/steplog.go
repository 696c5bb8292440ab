package transcript

import (
	"encoding/json"
	"slices"
	"strings"
)

// A stepLog is one Antigravity log, with repeated copies of a step removed.
type stepLog struct {
	path  string
	steps []*step
	gaps  []Gap
	notes []string

	at                  map[stepID]int
	truncated, plainArg bool
}

func (l *stepLog) add(r *record) bool {
	if !r.isStep() && (len(l.steps) == 0 || len(r.step.calls) == 0) {
		return false
	}
	next := int64(0)
	if len(l.steps) > 0 {
		next = l.steps[len(l.steps)-1].index + 1
	}
	st := newStep(r, next)
	st.file = l.path
	l.truncated = l.truncated || r.step.truncated
	l.plainArg = l.plainArg || r.step.plainArg

	i, repeated := l.at[st.stepID]
	if repeated && st.supersedes(l.steps[i]) {
		l.steps[i] = st
		return true
	}
	if l.at == nil || repeated { // The indexes are being used again, so what follows is no copy either.
		l.at = map[stepID]int{}
	}
	l.at[st.stepID] = len(l.steps)
	l.steps = append(l.steps, st)
	return true
}

// supersedes reports whether st, a later step with the same identity, says all that the earlier one did.
func (st *step) supersedes(earlier *step) bool {
	if earlier.kind == resultStep && st.kind == resultStep {
		return st.result.outcome.MayHaveRun() || earlier.result.outcome == Background || !earlier.result.outcome.MayHaveRun()
	}
	return len(earlier.calls) <= len(st.calls) && strings.HasPrefix(st.said.Value, earlier.said.Value) &&
		slices.EqualFunc(earlier.calls, st.calls[:len(earlier.calls)], func(a, b *Call) bool {
			return a.Tool == b.Tool && slices.Equal(a.Args, b.Args)
		})
}

// finish decodes the arguments of a short log. That is decided for the whole file, as a real string can be valid JSON.
func (l *stepLog) finish(namedFull bool) {
	l.at = nil
	if !l.truncated && (namedFull || l.plainArg || l.anyArg(func(arg Text) bool { return !looksEncoded(arg) })) {
		return
	}
	for _, st := range l.steps {
		for _, call := range st.calls {
			for i, arg := range call.Args {
				call.Args[i].IsJSON = !strings.HasPrefix(arg.Value, `"`) && json.Valid([]byte(arg.Value))
				call.Args[i].Text = decodeArg(call.Args[i].Text, st.cutCalls)
			}
		}
	}
}

func (l *stepLog) anyArg(test func(Text) bool) bool {
	return slices.ContainsFunc(l.steps, func(st *step) bool {
		return slices.ContainsFunc(st.calls, func(call *Call) bool {
			return slices.ContainsFunc(call.Args, func(arg Arg) bool { return test(arg.Text) })
		})
	})
}

func (l *stepLog) hasCuts() bool {
	return l.anyArg(func(arg Text) bool { return arg.Cut }) || slices.ContainsFunc(l.steps, func(st *step) bool { return st.said.Cut })
}

// firstIndex is 0 in a log that has its whole history.
func (l *stepLog) firstIndex() int64 { return l.steps[0].index }

func (l *stepLog) byID() map[stepID]*step {
	steps := make(map[stepID]*step, len(l.steps))
	for _, st := range l.steps {
		steps[st.stepID] = st
	}
	return steps
}

// agreesWith reports whether two logs record one conversation: they share steps, and those agree.
func (l *stepLog) agreesWith(other *stepLog) bool {
	copies, shared := other.byID(), false
	for _, st := range l.steps {
		if same := copies[st.stepID]; same != nil {
			if shared = slices.EqualFunc(st.calls, same.calls, callsAgree); !shared {
				return false
			}
		}
	}
	return shared
}

// callsAgree compares two copies of a call by what says most about it, either of which may be cut.
func callsAgree(a, b *Call) bool {
	x, y := a.subject(), b.subject()
	const unsure = 4 // a cut may split a character
	startsWith := func(whole, start Text) bool {
		return start.Cut && strings.HasPrefix(whole.Value, start.Value[:max(0, len(start.Value)-unsure)])
	}
	return a.Tool == b.Tool && (x == y || startsWith(x, y) || startsWith(y, x))
}

// completeFrom fills in cut values from another log of the conversation, and adds the steps that only it has.
func (l *stepLog) completeFrom(other *stepLog) {
	copies := other.byID()
	for _, st := range l.steps {
		if same := copies[st.stepID]; same != nil {
			st.completeFrom(same)
		}
	}
	var earlier, later []*step
	own := l.byID()
	for _, st := range other.steps {
		switch {
		case own[st.stepID] != nil:
		case st.index < l.firstIndex():
			earlier = append(earlier, st)
		default:
			later = append(later, st)
		}
	}
	l.steps = slices.Concat(earlier, l.steps, later)
}

func (st *step) completeFrom(same *step) {
	if st.said.Cut {
		st.said = same.said
	}
	if st.result != nil && same.result != nil && len(same.result.children) > len(st.result.children) {
		st.result = same.result
	}
	for i, call := range st.calls[:min(len(st.calls), len(same.calls))] {
		if call.HasCut() {
			call.Args = same.calls[i].Args
		}
	}
}

// segments splits the log where an undo or a resend starts again at an earlier index. The abandoned steps stay,
// as they are a record of what ran.
func (l *stepLog) segments() [][]*step {
	var segments [][]*step
	start, highest, planned := 0, int64(-1), map[int64]bool{}
	for i, st := range l.steps {
		if st.kind == inputStep && st.index <= highest || st.kind == plannerStep && planned[st.index] {
			segments = append(segments, l.steps[start:i])
			start, highest, planned = i, -1, map[int64]bool{}
		}
		if st.kind == plannerStep {
			planned[st.index] = true
		}
		highest = max(highest, st.index)
	}
	return append(segments, l.steps[start:])
}

// pair gives each call its outcome, and returns the result of each. Call k of step n has its result at n+1+k:
// taking the next result instead would shift every pair after an absent one.
func (l *stepLog) pair() map[*Call]*result {
	results, tasks := map[*Call]*result{}, map[string]*Call{}
	for _, segment := range l.segments() {
		slots := resultSlots(segment)
		for _, st := range segment {
			for k, call := range st.calls {
				slot := slots[st.index+1+int64(k)]
				if slot == nil {
					continue
				}
				if slot.kind == plannerStep {
					break
				}
				slot.result.applyTo(call)
				results[call] = slot.result
				if slot.result.task != "" {
					tasks[slot.result.task] = call
				}
			}
			if st.kind == taskEndStep && tasks[st.result.task] != nil {
				st.result.applyTo(tasks[st.result.task])
			}
		}
	}
	return results
}

// resultSlots indexes the results and the planner steps. Of two results at one index, the one that shows more of a run wins.
func resultSlots(segment []*step) map[int64]*step {
	slots := make(map[int64]*step, len(segment))
	for _, st := range segment {
		held := slots[st.index]
		switch {
		case st.kind != plannerStep && st.kind != resultStep:
		case held == nil, held.kind == resultStep && held.result.outcome != Succeeded && held.result.outcome != Failed && st.supersedes(held):
			slots[st.index] = st
		}
	}
	return slots
}
