package cron

import (
	"fmt"
	"strconv"

	"github.com/aglint/aglint/internal/base/text"
)

// The description comes from the values and not from how they were written, so it says what really happens.

func values(bits uint64) []int {
	var set []int
	for v := range 60 {
		if bits&(1<<v) != 0 {
			set = append(set, v)
		}
	}
	return set
}

func (t times) isFull(field int) bool { return len(values(t[field])) == fields[field].size() }

// stretches names each value, and three or more in a row by their ends.
func stretches(set []int, to string, name func(int) string) []string {
	var parts []string
	for i := 0; i < len(set); i++ {
		last := i
		for last+1 < len(set) && set[last+1] == set[last]+1 {
			last++
		}
		if last-i < 2 {
			parts = append(parts, name(set[i]))
			continue
		}
		parts, i = append(parts, name(set[i])+to+name(set[last])), last
	}
	return parts
}

// list names some values of a field: "minutes 0 and 45", "the 1st", "Monday to Friday".
func (f *field) list(set []int) string {
	join := func(name func(int) string) string { return text.List(stretches(set, " to ", name), "and") }
	switch {
	case f.names != nil:
		return join(func(v int) string { return f.names[v-f.min] })
	case f.unit == "day":
		return "the " + join(ordinal)
	case len(set) == 1:
		return f.unit + " " + join(strconv.Itoa)
	}
	return f.unit + "s " + join(strconv.Itoa)
}

func ordinal(n int) string {
	if n%10 > 3 || n/10 == 1 {
		return strconv.Itoa(n) + "th"
	}
	return strconv.Itoa(n) + [...]string{"th", "st", "nd", "rd"}[n%10]
}

// interval returns the gap between the values if it is always the same, else 0.
func interval(set []int) int {
	if len(set) < 2 {
		return 0
	}
	for i := 2; i < len(set); i++ {
		if set[i]-set[i-1] != set[1]-set[0] {
			return 0
		}
	}
	return set[1] - set[0]
}

func every(n int, unit string) string {
	if n == 1 {
		return "every " + unit
	}
	return "every " + text.Count(n, unit)
}

func clock(h, m int) string { return fmt.Sprintf("%02d:%02d", h, m) }

func (t times) english() string {
	const mostListed = 4
	minutes, hours, days := values(t[minute]), values(t[hour]), t.days()
	if len(minutes)*len(hours) <= mostListed || len(minutes) == 1 && interval(hours) == 0 {
		var clocks []string
		for _, h := range hours {
			for _, m := range minutes {
				clocks = append(clocks, clock(h, m))
			}
		}
		return "at " + text.List(clocks, "and") + " " + days
	}
	if days == everyDay {
		return repeating(minutes, hours)
	}
	return repeating(minutes, hours) + ", " + days
}

// repeating describes more runs in a day than can be listed.
func repeating(minutes, hours []int) string {
	allDay := len(hours) == fields[hour].size()
	between := " from " + clock(hours[0], minutes[0]) + " to " + clock(hours[len(hours)-1], minutes[len(minutes)-1])
	gap := interval(minutes)
	isEven := gap*len(minutes) == fields[minute].size()
	switch {
	case len(minutes) == 1 && allDay && minutes[0] == 0:
		return "every hour, on the hour"
	case len(minutes) == 1 && !allDay:
		return every(interval(hours), "hour") + between
	case isEven && allDay && minutes[0] == 0:
		return every(gap, "minute")
	case isEven && (len(hours) == 1 || interval(hours) == 1):
		return every(gap, "minute") + between
	case isEven && minutes[0] == 0:
		return every(gap, "minute") + " during " + fields[hour].list(hours)
	case allDay:
		return "at " + fields[minute].list(minutes) + " of every hour"
	}
	return "at " + fields[minute].list(minutes) + " of " + fields[hour].list(hours)
}

const everyDay = "every day"

func (t times) days() string {
	weekdays, months := "on "+fields[weekday].list(values(t[weekday])), ""
	if !t.isFull(month) {
		months = " in " + fields[month].list(values(t[month]))
	}
	either := t.restricts(day) && t.restricts(weekday)
	switch {
	case t.isFull(day) && t.isFull(weekday), either && (t.isFull(day) || t.isFull(weekday)):
		return everyDay + months
	case either:
		return "on " + t.dates() + ", and also " + weekdays + months
	case t.isFull(day):
		return weekdays + months
	}
	return "on " + t.dates()
}

func (t times) dates() string {
	months := "every month"
	if !t.isFull(month) {
		months = fields[month].list(values(t[month]))
	}
	return fields[day].list(values(t[day])) + " of " + months
}
