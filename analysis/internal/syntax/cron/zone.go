package cron

import (
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // for systems that have no zone files

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

const zoneExample = `name a region, such as "America/New_York", or "UTC"`

// prefix reads CRON_TZ=zone, and returns the words after it. ok is false when those cannot be told from it.
func (p *parser) prefix(words []word) (rest []word, ok bool) {
	if len(words) == 0 {
		return nil, true
	}
	key, zone, hasValue := words[0].cut("=")
	isKey := key.text == "CRON_TZ" || key.text == "TZ"
	switch {
	case isKey && zone.text == "":
		p.fault(model.CronZone, tree.Error, words[0], text.Quote(words[0].text)+" is not followed by a zone", `write it with no spaces, as in "CRON_TZ=Europe/Lisbon"`)
		return nil, false
	case !hasValue || key.text == "":
		return words, true
	case !isKey:
		p.fault(model.CronZone, tree.Error, key, text.Quote(key.text+"=")+" is not the prefix for a zone", `write "CRON_TZ="`).
			Repair = p.change(key, "CRON_TZ", strings.Contains(text.Fold(key.text), "tz"))
	}
	if len(words) == len(fields)+2 && isZone(zone.text+"_"+words[1].text) {
		zone, words = p.through(zone, words[1]), words[1:] // America/New York
	}
	p.zone(zone)
	return words[1:], true
}

func isZone(name string) bool {
	_, found := slices.BinarySearch(antigravity.TimeZones(), name)
	return found
}

func (p *parser) zone(w word) {
	quoted := text.Quote(w.text)
	switch {
	case w.text == "Local":
		p.fault(model.CronZone, tree.Warning, w, quoted+" is not an IANA time zone, though Go programs take it for the machine's own", zoneExample)
		return
	case !isZone(w.text):
		f := p.fault(model.CronZone, tree.Error, w, quoted+" is not an IANA time zone", zoneExample)
		if suggestion, unambiguous := suggestZone(w.text); suggestion != "" {
			f.Help, f.Repair = "did you mean "+text.Quote(suggestion)+"?", p.change(w, suggestion, unambiguous)
		}
		return
	case regionOf(w.text) != "":
		region := regionOf(w.text)
		p.fault(model.CronZone, tree.Warning, w, quoted+" is an abbreviation, so it may not follow your daylight saving time",
			"name a region, such as "+text.Quote(region)).Repair = p.change(w, region, false)
	case strings.HasPrefix(w.text, "Etc/GMT") && strings.ContainsAny(w.text, "123456789"):
		p.fault(model.CronZone, tree.Note, w, quoted+" is a fixed offset, whose sign is the reverse of the usual one", zoneExample)
	}
	location, err := time.LoadLocation(w.text)
	p.Zone, p.location, p.opaque = w.text, location, p.opaque || err != nil
}

// regionOf returns the zone that people most often mean by an abbreviation, or "".
func regionOf(abbreviation string) string {
	switch abbreviation {
	case "EST", "EDT", "ET":
		return "America/New_York"
	case "CST", "CDT", "CT":
		return "America/Chicago"
	case "MST", "MDT", "MT":
		return "America/Denver"
	case "PST", "PDT", "PT":
		return "America/Los_Angeles"
	case "HST":
		return "Pacific/Honolulu"
	case "BST":
		return "Europe/London"
	case "WET":
		return "Europe/Lisbon"
	case "CET", "CEST", "MET":
		return "Europe/Berlin"
	case "EET", "EEST":
		return "Europe/Athens"
	case "IST":
		return "Asia/Kolkata"
	case "JST":
		return "Asia/Tokyo"
	case "KST":
		return "Asia/Seoul"
	case "AEST", "AEDT":
		return "Australia/Sydney"
	}
	return ""
}

func suggestZone(name string) (suggestion string, unambiguous bool) {
	if region := regionOf(strings.ToUpper(name)); region != "" {
		return region, false
	}
	if strings.ContainsAny(name, "0123456789") {
		return "", false // an offset is one typo away from other offsets
	}
	if suggestion, unambiguous = text.Nearest(name, antigravity.TimeZones()); suggestion != "" {
		return suggestion, unambiguous
	}
	city := strings.ToLower(name[strings.LastIndexByte(name, '/')+1:])
	for _, zone := range antigravity.TimeZones() {
		if strings.HasSuffix(strings.ToLower(zone), "/"+city) {
			return zone, false
		}
	}
	return "", false
}
