package cron

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

const (
	minute = iota
	hour
	day
	month
	weekday
)

// starBit marks a field that was written as "*", as robfig/cron does: the two day fields combine by it.
const starBit = 1 << 63

type field struct {
	name, unit, cycle string
	min, max          int
	names             []string // from min on
}

var fields = [...]field{
	minute: {"minute", "minute", "hour", 0, 59, nil},
	hour:   {"hour", "hour", "day", 0, 23, nil},
	day:    {"day of the month", "day", "month", 1, 31, nil},
	month: {"month", "month", "year", 1, 12, []string{
		"January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December",
	}},
	weekday: {"day of the week", "day", "week", 0, 6, []string{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"}},
}

// otherSunday is Sunday to most crons, and an error to robfig/cron.
const otherSunday = 7

func (f *field) size() int { return f.max - f.min + 1 }

func (f *field) limits() string {
	if f == &fields[weekday] {
		return "the day of the week runs from 0 (Sunday) to 6"
	}
	return fmt.Sprintf("the %s runs from %d to %d", f.name, f.min, f.max)
}

// term is one item of a field's list.
type term struct {
	word
	from, to, step int
	star           bool
	named          bool // it uses a name, or "?"
	open           bool // "5/15"
}

// field returns the values of one field, and gives it at most one fault.
func (p *parser) field(f *field, w word) (bits uint64) {
	var terms []term
	for rest, more := w, true; more; {
		var item word
		item, rest, more = rest.cut(",")
		t, ok := p.term(f, item, w)
		if !ok {
			p.opaque = true
			return 0
		}
		if bits |= t.bits(f); len(terms) < f.size() { // any more only repeat values
			terms = append(terms, t)
		}
	}
	if !p.misleadingStep(f, terms) {
		p.undocumented(f, w, terms, bits)
	}
	return bits
}

func (t term) bits(f *field) (bits uint64) {
	for v := t.from; v <= t.to; v += t.step {
		bits |= 1 << (f.min + (v-f.min)%f.size())
	}
	if t.star && t.step == 1 {
		bits |= starBit
	}
	return bits
}

func (p *parser) term(f *field, w, whole word) (t term, ok bool) {
	span, step, hasStep := w.cut("/")
	low, high, isRange := span.cut("-")
	t = term{word: w, from: f.min, to: f.max, step: 1, star: span.text == "*" || span.text == "?", named: span.text == "?"}
	switch {
	case isQuartz(f, w.text):
		p.fault(model.CronUndocumented, tree.Warning, w, text.Quote(w.text)+" is Quartz syntax, which probably does not work in a sidecar",
			"fire on every day that could be the one, and test the date in the command")
		return t, false
	case low.text == "" || isRange && high.text == "" || hasStep && step.text == "":
		p.invalid(whole, fmt.Sprintf("a number is missing in the %s field %s", f.name, text.Quote(whole.text)), f.limits())
		return t, false
	case hasStep:
		if t.step, ok = number(step.text); !ok || t.step == 0 {
			p.invalid(step, fmt.Sprintf("the step %s in the %s field is not a whole number above 0", text.Quote(step.text), f.name), "")
			return t, false
		}
	}
	if t.star {
		return t, true
	}
	if t.from, ok = p.value(f, low, &t); !ok {
		return t, false
	}
	if t.open = hasStep && !isRange; isRange {
		t.to, ok = p.value(f, high, &t)
	} else if !t.open || t.from > f.max {
		t.to = t.from
	}
	if ok && t.from > t.to {
		p.backwards(f, span, t)
		return t, false
	}
	return t, ok
}

// number reads digits. One that is too large for any field stays so, without overflowing.
func number(s string) (int, bool) {
	if s == "" || strings.Trim(s, "0123456789") != "" {
		return 0, false
	}
	n, _ := strconv.Atoi(s) // out of range, it gives the largest int
	return min(n, math.MaxInt16), true
}

func isQuartz(f *field, s string) bool {
	if f != &fields[day] && f != &fields[weekday] {
		return false
	}
	s = strings.ToUpper(s)
	for _, name := range f.names {
		s = strings.TrimPrefix(s, strings.ToUpper(name[:3]))
	}
	return strings.ContainsAny(s, "LW#") && strings.Trim(s, "LW#-0123456789") == ""
}

func (p *parser) value(f *field, w word, t *term) (int, bool) {
	n, isNumber := number(w.text)
	if isNumber && (f.min <= n && n <= f.max || n == otherSunday) {
		return n, true
	}
	if isNumber {
		fault := p.invalid(w, fmt.Sprintf("%s is out of range: %s", text.Shorten(w.text, 20), f.limits()), fieldOrder)
		if f == &fields[hour] && n == 24 && t.text == w.text {
			fault.Help, fault.Repair = "midnight is 0", p.change(w, "0", false)
		}
		return 0, false
	}
	for i, name := range f.names {
		if strings.EqualFold(w.text, name[:3]) {
			t.named = true
			return f.min + i, true
		}
		if len(w.text) > 3 && strings.HasPrefix(strings.ToLower(name), strings.ToLower(w.text)) {
			p.fault(model.CronUndocumented, tree.Warning, w, text.Quote(w.text)+" has more than three letters, so it probably does not work",
				f.limits()).Repair = p.change(w, strconv.Itoa(f.min+i), true)
			return 0, false
		}
	}
	p.invalid(w, fmt.Sprintf("%s is not a valid %s", text.Quote(w.text), f.name), f.limits()+`; a field may also be "*", a range (1-5), a list (1,3) or a step (*/2)`)
	return 0, false
}

func (p *parser) backwards(f *field, span word, t term) {
	kind, level := model.CronInvalid, tree.Error
	if t.named || t.from == otherSunday && f == &fields[weekday] {
		kind, level = model.CronUndocumented, tree.Warning
	}
	fault := p.fault(kind, level, span, fmt.Sprintf("the range %s in the %s field runs backwards", text.Quote(span.text), f.name), "a range cannot wrap around; write it as two")
	if t.step == 1 {
		t.to += f.size()
		fault.Repair = p.change(t.word, numeric(t.bits(f)), false)
	}
}

// misleadingStep reports a step that does not give an even interval, since the count starts afresh in each cycle.
func (p *parser) misleadingStep(f *field, terms []term) bool {
	i := slices.IndexFunc(terms, func(t term) bool {
		if t.star {
			return f.size()%t.step != 0 && (t.step > 2 || f.unit != "day")
		}
		return t.step > 1 && t.step > t.to-t.from && t.step != f.size()
	})
	if i < 0 {
		return false
	}
	t, level := terms[i], tree.Warning
	if t.star && t.step <= f.size()/2 {
		level = tree.Note // only the last interval of a cycle is short
	}
	message := fmt.Sprintf("%s does not mean every %d %ss, since the count starts again each %s", text.Quote(t.text), t.step, f.unit, f.cycle)
	help := "list the values that you want"
	if f.unit != "day" {
		help = fmt.Sprintf("use a step that divides %d, or %s", f.size(), help)
	}
	if f == &fields[minute] && t.step > f.size() && t.step%f.size() == 0 && t.step <= 12*f.size() {
		help = fmt.Sprintf(`for every %d hours, write "0 */%[1]d * * *"`, t.step/f.size())
	}
	p.fault(model.CronMisleading, level, t.word, message, "it matches only "+f.list(values(t.bits(f)))+"; "+help)
	return true
}

func (p *parser) undocumented(f *field, w word, terms []term, bits uint64) {
	for _, t := range terms {
		if f == &fields[weekday] && t.to == otherSunday {
			p.fault(model.CronUndocumented, tree.Warning, t.word, "7 for Sunday is not documented for a sidecar, and probably does not work",
				f.limits()).Repair = p.change(w, numeric(bits), true)
			return
		}
	}
	if i := slices.IndexFunc(terms, func(t term) bool { return t.named || t.open }); i >= 0 {
		p.fault(model.CronUndocumented, tree.Note, terms[i].word, text.Quote(terms[i].text)+" is not documented for a sidecar, though it probably works",
			`write numbers, "*", ranges and steps`).Repair = p.change(w, numeric(bits), true)
	}
}

// numeric writes a field with numbers and ranges alone.
func numeric(bits uint64) string {
	if bits&starBit != 0 {
		return "*"
	}
	return strings.Join(stretches(values(bits), "-", strconv.Itoa), ",")
}
