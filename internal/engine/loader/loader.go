// Package loader answers one question for every command and for the editor: does Antigravity load this, and if
// not, why not? It reads parsed files and Antigravity's facts, never findings, so that the user's severities and
// suppressions change nothing.
//
// Summarize reads one file. Load takes the summaries and a start folder, and works out what the files do to each other.
package loader

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Status is what becomes of a file or an item.
type Status string

// The statuses. Their values are permanent.
const (
	Loads     Status = "loads"
	Elsewhere Status = "elsewhere" // valid, but it waits to be installed or for a session in another folder
	Unsure    Status = "unsure"    // the evidence does not settle it
	Off       Status = "off"       // valid, and turned off
	Skipped   Status = "skipped"
)

// Statuses lists them all. Where two apply, the later one holds.
var Statuses = []Status{Loads, Elsewhere, Unsure, Off, Skipped}

// Verdict is a status with its reason. The zero Verdict has nothing against loading.
type Verdict struct {
	Status Status
	Reason string              // a clause such as "its plugin is off"
	By     string              // the file that takes its name or turns it off, or ""
	Needs  antigravity.Version // the later version that would load it, or 0
	Chosen bool                // the user asked for this, with a switch or a filter
}

func skipped(reason string) Verdict { return Verdict{Status: Skipped, Reason: reason} }
func unsure(reason string) Verdict  { return Verdict{Status: Unsure, Reason: reason} }
func off(reason string) Verdict     { return Verdict{Status: Off, Reason: reason, Chosen: true} }

// Stopped reports whether it is off or skipped, so that no start folder and no installing would help.
func (v Verdict) Stopped() bool { return v.Status == Off || v.Status == Skipped }

// Active reports whether it loads in this session, or may.
func (v Verdict) Active() bool { return v.Status == Loads || v.Status == Unsure }

// lower takes another verdict if that is worse.
func (v *Verdict) lower(to Verdict) {
	if slices.Index(Statuses, to.Status) > slices.Index(Statuses, v.Status) {
		*v = to
	}
}

// Tally writes counts of items as "4 will load, 1 skipped, 2 off".
func Tally(counts map[Status]int) string {
	tally := text.Number(counts[Loads]) + " will load, " + text.Number(counts[Skipped]) + " skipped"
	for _, status := range []Status{Off, Unsure, Elsewhere} {
		if counts[status] > 0 {
			tally += ", " + text.Number(counts[status]) + " " + string(status)
		}
	}
	return tally
}

// Item is one thing that can be loaded: a file, or a hook or a server in one.
type Item struct {
	Verdict
	Kind   string  // "hook", "skill" and so on
	Name   string  // what it loads as; show it through Shown
	Detail string  // a few words for people, or ""
	Events []Event // of a hook
}

// Event is one moment at which a hook runs.
type Event struct {
	Name    string `json:"name"`
	Matcher string `json:"matcher,omitempty"`
}

// Shown returns a copy whose names are short and hold no secret.
func (i Item) Shown() Item {
	const longest = 200
	i.Name, i.Events = text.Mask(text.Shorten(i.Name, longest)), slices.Clone(i.Events)
	for n, event := range i.Events {
		i.Events[n].Matcher = text.Mask(text.Shorten(event.Matcher, longest))
	}
	return i
}

// About says in a few words what the item does or when it runs, or is "".
func (i Item) About() string {
	var parts []string
	for _, e := range i.Events {
		if e.Matcher != "" {
			e.Name += " (" + text.Shorten(e.Matcher, 60) + ")"
		}
		parts = append(parts, e.Name)
	}
	if i.Detail != "" {
		parts = append(parts, i.Detail)
	}
	return strings.Join(parts, ", ")
}

// Outcome is what becomes of one file.
type Outcome struct {
	Verdict // on the file as a whole; no item's is better

	// Items is empty for a file that is not Antigravity's. It begins with one for each of Hooks().Named, or of Servers().List.
	Items []Item

	// Duplicates are the files that compete for its name in its own workspace, plugin or collection, itself included.
	Duplicates []string

	// ConfigKey is a sidecar's key under "sidecars" in the user's config.json.
	ConfigKey string
}

// Same reports whether the other files had the same effect on two outcomes of one summary.
func (o *Outcome) Same(other *Outcome) bool {
	return o.Verdict == other.Verdict && o.ConfigKey == other.ConfigKey && slices.Equal(o.Duplicates, other.Duplicates) &&
		slices.EqualFunc(o.Items, other.Items, func(a, b Item) bool { return a.Verdict == b.Verdict && a.Name == b.Name })
}

// HookVerdicts returns the verdict on each hook of f, the file that this is the outcome of.
func (o *Outcome) HookVerdicts(f *model.File) map[*model.Hook]Verdict {
	verdicts := map[*model.Hook]Verdict{}
	if f.ReadError == nil && f.Hooks() != nil {
		for i, hook := range f.Hooks().Named {
			verdicts[hook] = o.Items[i].Verdict
		}
	}
	return verdicts
}

// Handlers returns the handlers of f that nothing stops, in file order.
func (o *Outcome) Handlers(f *model.File) []*model.Handler {
	verdicts := o.HookVerdicts(f)
	if len(verdicts) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.Hooks().Handlers), func(h *model.Handler) bool { return verdicts[h.Hook].Stopped() })
}

// Loader holds what is the same for all files. Paths are absolute.
type Loader struct {
	Dir  string // what paths are shown from
	Home string // the user's home folder, or ""
}

// Show writes a path from the working folder, or else from the home folder.
func (l Loader) Show(path string) string {
	if rel, ok := disk.Inside(l.Home, path); ok && (!disk.Contains(l.Dir, path) || l.Dir == l.Home) {
		return "~/" + rel
	}
	return disk.Display(l.Dir, path)
}
