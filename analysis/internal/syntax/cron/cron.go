// Package cron parses the expression of a scheduled sidecar. It finds each fault at its character, which
// robfig/cron cannot, and leaves that library only the arithmetic of run times.
package cron

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	robfig "github.com/robfig/cron/v3"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

// word is a piece of the expression, and where it starts there.
type word struct {
	text string
	at   int
}

func (w word) end() int { return w.at + len(w.text) }

func (w word) cut(separator string) (before, after word, found bool) {
	left, right, found := strings.Cut(w.text, separator)
	return word{left, w.at}, word{right, w.end() - len(right)}, found
}

type parser struct {
	*model.Schedule
	location *time.Location // nil without a zone
	opaque   bool           // a fault hides when it fires
}

// Parse reads the expression in a string node.
func Parse(node *tree.Node) *model.Schedule {
	p := &parser{Schedule: &model.Schedule{Node: node}}
	words, ok := p.prefix(split(node.Text))
	switch {
	case !ok:
	case len(words) > 0 && words[0].text[0] == '@':
		p.descriptor(words)
	case len(words) != len(fields):
		p.wrongCount(words)
	default:
		p.calendar(words)
	}
	return p.Schedule
}

func split(s string) []word {
	var words []word
	at := 0
	for field := range strings.FieldsFuncSeq(s, unicode.IsSpace) {
		at += strings.Index(s[at:], field)
		words = append(words, word{field, at})
		at += len(field)
	}
	return words
}

// through returns the text from one word to another.
func (p *parser) through(first, last word) word {
	return word{p.Node.Text[first.at:last.end()], first.at}
}

// fault records a fault, and returns it so that a fix can be added.
func (p *parser) fault(kind model.CronFaultKind, level tree.Level, w word, message, help string) *model.CronFault {
	span := p.Node.Sub(w.at, w.end())
	if w.text == "" {
		span = p.Node.Inner()
	}
	p.opaque = p.opaque || level == tree.Error
	p.Faults = append(p.Faults, model.CronFault{Message: model.Message{Span: span, Text: message, Help: help}, Kind: kind, Level: level})
	return &p.Faults[len(p.Faults)-1]
}

func (p *parser) invalid(w word, message, help string) *model.CronFault {
	return p.fault(model.CronInvalid, tree.Error, w, message, help)
}

func (p *parser) change(w word, to string, safe bool) *tree.Repair {
	return &tree.Repair{Title: "Change to " + text.Quote(to), Safe: safe, Edits: []text.Edit{p.Node.Replace(w.at, w.end(), to)}}
}

const fieldOrder = "the five fields are minute, hour, day of the month, month and day of the week"

func (p *parser) wrongCount(words []word) {
	if len(words) == 0 {
		p.invalid(word{}, "the cron expression has no fields, and needs 5", fieldOrder+`, all in this one string, as in "CRON_TZ=UTC 0 9 * * 1-5"`)
		return
	}
	last := words[len(words)-1]
	all := p.through(words[0], last)
	f := p.invalid(all, fmt.Sprintf("the cron expression %s has %s, and needs 5", text.Quote(all.text), text.Count(len(words), "field")), fieldOrder)
	switch {
	case len(words) == 1:
		f.Help = `the first of "args" must hold all five, as in "0 9 * * 1-5"`
	case len(words) < len(fields):
	case strings.Contains(last.text, "TZ=") || isZone(last.text) || isZone(words[0].text):
		f.Help = `a zone goes before the fields, as in "CRON_TZ=Europe/Lisbon 0 9 * * 1-5"`
	case len(words[5].text) > 3 && strings.ContainsFunc(words[5].text, unicode.IsLower):
		f.Help = `the command goes in the following items of "args", not in this string`
	default:
		f.Help = "there is no field for seconds or years; " + fieldOrder
		if len(words) == 6 && words[0].text == "0" {
			f.Repair = &tree.Repair{Title: "Remove the seconds", Edits: []text.Edit{p.Node.Replace(words[0].at, words[1].at, "")}}
		}
	}
}

// times holds a bit for each value of each field.
type times [len(fields)]uint64

func (t times) restricts(field int) bool { return t[field]&starBit == 0 }

func (p *parser) calendar(words []word) {
	var t times
	for i, w := range words {
		p.Fields = append(p.Fields, model.CronField{Name: fields[i].name, Min: fields[i].min, Max: fields[i].max, Span: p.Node.Sub(w.at, w.end())})
		t[i] = p.field(&fields[i], w)
	}
	switch {
	case p.opaque:
	case !t.restricts(weekday) && !t.hasDate():
		p.fault(model.CronNever, tree.Error, p.through(words[day], words[month]),
			t.dates()+" does not exist, so this never fires", "the day of the month comes before the month")
	case t.restricts(day) && t.restricts(weekday):
		p.fault(model.CronMisleading, tree.Note, p.through(words[day], words[weekday]),
			"this fires "+t.days(), `cron needs only one of the two days to match; put "*" for one of them, and test the other in the command`)
	}
	p.finish(t)
}

func (t times) hasDate() bool {
	const leapYear = 2000
	first := values(t[day])[0]
	for _, m := range values(t[month]) {
		if time.Date(leapYear, time.Month(m), first, 0, 0, 0, 0, time.UTC).Day() == first {
			return true
		}
	}
	return false
}

func (p *parser) finish(t times) {
	if p.opaque {
		return
	}
	p.EveryMinute, p.EveryHour = t.isFull(minute), t.isFull(hour)
	p.run(t.english(), &robfig.SpecSchedule{
		Second: 1, Minute: t[minute], Hour: t[hour], Dom: t[day], Month: t[month], Dow: t[weekday],
		Location: time.Local, // which there means the zone of the time that is given
	})
}

func (p *parser) run(english string, schedule robfig.Schedule) {
	if p.English = strings.ToUpper(english[:1]) + english[1:]; p.Zone != "" {
		p.English += " (" + p.Zone + ")"
	}
	location := p.location
	p.Next = func(after time.Time) time.Time {
		if location != nil {
			after = after.In(location)
		}
		return schedule.Next(after)
	}
}

// descriptors are robfig/cron's, which Antigravity probably uses.
var descriptors = [...]struct{ name, fields string }{
	{"@hourly", "0 * * * *"}, {"@daily", "0 0 * * *"}, {"@midnight", "0 0 * * *"}, {"@weekly", "0 0 * * 0"},
	{"@monthly", "0 0 1 * *"}, {"@yearly", "0 0 1 1 *"}, {"@annually", "0 0 1 1 *"},
}

func (p *parser) descriptor(words []word) {
	all := p.through(words[0], words[len(words)-1])
	undocumented := text.Quote(all.text) + " is not documented for a sidecar"
	var names []string
	for _, d := range descriptors {
		if names = append(names, d.name); all.text != d.name {
			continue
		}
		var t times
		for i, w := range split(d.fields) {
			t[i] = p.field(&fields[i], w)
		}
		p.fault(model.CronUndocumented, tree.Note, all, undocumented+", though it probably works", "write five fields").Repair = p.change(all, d.fields, true)
		p.finish(t)
		return
	}
	interval, err := time.ParseDuration(words[len(words)-1].text)
	if words[0].text == "@every" && len(words) == 2 && err == nil && interval >= time.Second {
		p.fault(model.CronUndocumented, tree.Note, all, undocumented+", though it probably works", "write five fields, which do not depend on when Antigravity started")
		p.EveryMinute, p.EveryHour = interval <= time.Minute, true
		p.run("every "+words[1].text+", counted from when the sidecar starts", robfig.Every(interval))
		return
	}
	f := p.fault(model.CronUndocumented, tree.Warning, all, undocumented+", and probably does not work", `write five fields, as in "0 9 * * 1-5"`)
	if nearest, _ := text.Nearest(all.text, names); nearest != "" {
		f.Repair = p.change(all, nearest, false)
	}
}
