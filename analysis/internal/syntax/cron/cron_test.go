package cron

import (
	"slices"
	"strings"
	"testing"
	"time"

	robfig "github.com/robfig/cron/v3"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

func parse(expression string) *model.Schedule {
	return Parse(tree.ParseJSON(tree.QuoteJSON(expression)).Root)
}

var described = []tree.Choice{
	{Value: "CRON_TZ=Europe/Lisbon 20 6 * * 1-5", Doc: "At 06:20 on Monday to Friday (Europe/Lisbon)"},
	{Value: "* * * * *", Doc: "Every minute"},
	{Value: "*/30 8-18 * * 1,3,5", Doc: "Every 30 minutes from 08:00 to 18:30, on Monday, Wednesday and Friday"},
	{Value: "*/90 * * * *", Doc: "Every hour, on the hour"},
	{Value: "*/45 * * * *", Doc: "At minutes 0 and 45 of every hour"},
	{Value: "20 * * * *", Doc: "At minute 20 of every hour"},
	{Value: "5/15 * * * *", Doc: "Every 15 minutes from 00:05 to 23:50"},
	{Value: "15 9-17/2 * * *", Doc: "Every 2 hours from 09:15 to 17:15"},
	{Value: "0 1,2,5,9,20 * * *", Doc: "At 01:00, 02:00, 05:00, 09:00 and 20:00 every day"},
	{Value: "*/10 9,14 * * *", Doc: "Every 10 minutes during hours 9 and 14"},
	{Value: "0,10,45 9-11 * * *", Doc: "At minutes 0, 10 and 45 of hours 9 to 11"},
	{Value: "0 3 29 2 *", Doc: "At 03:00 on the 29th of February"},
	{Value: "0 3 1-3,11,22 * *", Doc: "At 03:00 on the 1st to 3rd, 11th and 22nd of every month"},
	{Value: "0 3 13 * 5", Doc: "At 03:00 on the 13th of every month, and also on Friday"},
	{Value: "0 3 1-31 * 5", Doc: "At 03:00 every day"},
	{Value: "0 9 ? jan-JUN 7", Doc: "At 09:00 on Sunday in January to June"},
	{Value: "@weekly", Doc: "At 00:00 on Sunday"},
	{Value: "@every 1h30m", Doc: "Every 1h30m, counted from when the sidecar starts"},
	{Value: "0 3 30 2 *"},
	{Value: ", * * * *"},
	{Value: "TZ=UTC"},
}

func TestEnglish(t *testing.T) {
	for _, c := range slices.Concat(described, antigravity.CommonSchedules) {
		if got := parse(c.Value).English; got != c.Doc {
			t.Errorf("%s\n got %s\nwant %s", c.Value, got, c.Doc)
		}
	}
}

func TestRunsFollowTheZoneAcrossDaylightSaving(t *testing.T) {
	after := time.Date(2027, time.March, 13, 0, 0, 0, 0, time.FixedZone("here", 3600))
	for expression, want := range map[string]string{
		"CRON_TZ=America/New_York 0 9 * * *": "2027-03-13T09:00:00-05:00 2027-03-14T09:00:00-04:00",
		"0 3 29 2 *":                         "2028-02-29T03:00:00+01:00 2032-02-29T03:00:00+01:00",
		"0 3 30 2 *":                         "",
	} {
		var got []string
		for _, run := range parse(expression).Runs(after, 2) {
			got = append(got, run.Format(time.RFC3339))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s runs at %s, want %s", expression, got, want)
		}
	}
}

func TestEveryListedZoneLoads(t *testing.T) {
	if !slices.IsSorted(antigravity.TimeZones()) {
		t.Error("the zones are not sorted")
	}
	for _, name := range antigravity.TimeZones() {
		if s := parse("CRON_TZ=" + name + " 0 3 * * *"); s.Next == nil {
			t.Errorf("%s gives no runs: %v", name, s.Faults)
		}
	}
}

func TestFaultLandsOnItsCharactersPastEscapes(t *testing.T) {
	src := `"0\t\u0031-25 * * *"`
	if got := Parse(tree.ParseJSON(src).Root).Faults[0].Span.In(src); got != "25" {
		t.Errorf("the fault is on %q", got)
	}
}

// FuzzParse holds an expression with no fault above a note to what robfig/cron's own parser makes of it.
func FuzzParse(f *testing.F) {
	for _, c := range described {
		f.Add(c.Value)
	}
	after := time.Date(2027, time.January, 5, 10, 7, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, expression string) {
		src := tree.QuoteJSON(expression)
		s, isValid := Parse(tree.ParseJSON(src).Root), true
		for _, fault := range s.Faults {
			if isValid = isValid && fault.Level == tree.Note; !(text.Span{End: len(src)}).Covers(fault.Span) || fault.Span.Len() <= 0 {
				t.Errorf("%s is at %v", fault.Text, fault.Span)
			}
		}
		if !isValid {
			return
		}
		theirs, err := robfig.ParseStandard(strings.Join(strings.Fields(expression), " "))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := s.Next(after), theirs.Next(after); !got.Equal(want) || got.IsZero() {
			t.Errorf("the next run is %s, want %s", got, want)
		}
	})
}
