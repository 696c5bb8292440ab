// Package list says what Antigravity will load and what it will skip. It reads the model and the effects in
// Antigravity's facts, never findings, so that the user's severities and suppressions change nothing.
package list

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

// Status is what becomes of an item.
type Status string

// The statuses.
const (
	Loads     Status = "loads"
	Skipped   Status = "skipped"
	Off       Status = "off"       // sound, and turned off
	Unsure    Status = "unsure"    // the sources do not settle it
	Elsewhere Status = "elsewhere" // sound, but not loaded by a session that starts here
)

// Inventory is the JSON output of aglint list. Its names are permanent.
type Inventory struct {
	Version int            `json:"version"`
	Items   []*Item        `json:"items"`
	Summary map[Status]int `json:"summary"`
}

// Item is one thing that can be loaded: a file, or one hook or server in it.
type Item struct {
	Kind     string    `json:"kind"`
	Name     string    `json:"name"`
	Path     string    `json:"path"`
	From     string    `json:"from"`             // the customization folder, or whatever else holds it
	Plugin   string    `json:"plugin,omitempty"` // the plugin's folder
	Status   Status    `json:"status"`
	Reason   string    `json:"reason,omitempty"`
	Detail   string    `json:"detail,omitempty"`
	Events   []Event   `json:"events,omitempty"`
	Schedule *Schedule `json:"schedule,omitempty"`

	file *model.File
}

// Event is one moment at which a hook runs.
type Event struct {
	Name    string `json:"name"`
	Matcher string `json:"matcher,omitempty"`
}

// Schedule is when a sidecar runs.
type Schedule struct {
	Cron    string    `json:"cron"`
	English string    `json:"english"`
	Zone    string    `json:"zone,omitempty"` // without one, Next assumes the local zone
	Next    time.Time `json:"next,omitzero"`
}

// verdict is a status with its reason. The zero verdict has nothing against loading.
type verdict struct {
	status Status
	reason string
}

func skipped(reason string) verdict { return verdict{Skipped, reason} }

// lower gives an item a verdict, unless it has a weightier one.
func (i *Item) lower(v verdict) *Item {
	weight := func(s Status) int { return slices.Index([]Status{Loads, Elsewhere, Unsure, Off, Skipped}, s) }
	if weight(v.status) > weight(i.Status) {
		i.Status, i.Reason = v.status, v.reason
	}
	return i
}

// Options describe the session that the inventory is for. Paths are absolute.
type Options struct {
	Start string // where Antigravity is started
	Dir   string // what paths are shown from
	Home  string
	User  string // the login name
	Now   time.Time
}

type builder struct {
	Options
	results   map[string]*session.Result
	manifests map[string]*model.File // by the plugin's folder
	config    *model.Settings        // the user's config.json; empty when it was not read
	personal  string                 // the user's own customization folder in the repository
	items     []*Item
}

// Build lists the items in checked files.
func Build(results []*session.Result, options Options) *Inventory {
	b := &builder{Options: options, results: map[string]*session.Result{}, manifests: map[string]*model.File{}, config: &model.Settings{}}
	for _, r := range results {
		b.index(r)
	}
	for _, r := range results {
		first := len(b.items)
		b.describe(r)
		for _, item := range b.items[first:] {
			item.lower(b.placeVerdict(r.File))
		}
	}
	b.applyRegistries(results)
	b.applyClashes(model.KindPlugin)
	b.applyPlugins()
	b.applyClashes(model.KindSkill | model.KindAgent | model.KindWorkflow)

	inventory := &Inventory{Version: 1, Items: append([]*Item{}, b.items...), Summary: map[Status]int{Loads: 0, Skipped: 0, Off: 0, Unsure: 0, Elsewhere: 0}}
	for _, item := range b.items {
		inventory.Summary[item.Status]++
	}
	slices.SortStableFunc(inventory.Items, func(x, y *Item) int {
		return cmp.Or(scopeOrder(x)-scopeOrder(y), cmp.Compare(x.From, y.From), cmp.Compare(x.Plugin, y.Plugin), kindOrder(x)-kindOrder(y))
	})
	return inventory
}

func scopeOrder(i *Item) int {
	if i.file.Kind == model.KindInstructions && i.file.Scope == model.NotInstalled && i.Plugin == "" {
		return 0
	}
	return slices.Index([]model.Scope{model.Workspace, model.Global, model.NotInstalled}, i.file.Scope)
}

// kinds are in the order that they are shown.
var kinds = []string{"plugin", "instructions", "rule", "skill", "workflow", "agent", "hook", "server", "sidecar", "registry", "settings", "permission", "file"}

func kindOrder(i *Item) int { return slices.Index(kinds, i.Kind) }

func (b *builder) index(r *session.Result) {
	f := r.File
	b.results[f.Path] = r
	switch {
	case f.Kind == model.KindPlugin:
		b.manifests[f.Plugin] = f
	case f.Kind == model.KindUserConfig && fileVerdict(r).status != Skipped:
		b.config = f.Settings()
	case f.Kind == model.KindRepoConfig && fileVerdict(r).status != Skipped:
		b.personal = f.PersonalRoot(b.User)
	}
}

func (b *builder) add(f *model.File, kind, name string) *Item {
	from := f.Root
	switch {
	case from == "" && f.Scope == model.Global:
		from = f.Dir()
	case from == "" && f.Plugin == "" && f.Kind.Is(model.KindSkill|model.KindSidecar) && f.Dir() != f.Workspace:
		from = filepath.Dir(f.Dir())
	case from == "":
		from = cmp.Or(f.Plugin, f.Workspace)
	}
	item := &Item{Kind: kind, Name: text.Mask(text.Shorten(name, 200)), Path: disk.Display(b.Dir, f.Path), From: b.show(from), Status: Loads, file: f}
	if f.Plugin != "" {
		item.Plugin = b.show(f.Plugin)
	}
	b.items = append(b.items, item)
	return item
}

// show writes a path from the working folder, or from the home folder.
func (b *builder) show(path string) string {
	if rel, ok := disk.Inside(b.Home, path); ok && (!disk.Contains(b.Dir, path) || b.Dir == b.Home) {
		return "~/" + rel
	}
	return disk.Display(b.Dir, path)
}

// placeVerdict says whether a session that starts in Start looks where a file is.
func (b *builder) placeVerdict(f *model.File) verdict {
	home := f.Workspace
	switch {
	case f.Scope == model.Global, f.Root != "" && f.Root == b.personal:
		return verdict{}
	case f.Kind == model.KindRepoConfig:
		home = filepath.Dir(f.Dir())
	case f.Kind == model.KindInstructions && f.Root == "" && f.Plugin == "":
		home = f.Dir()
	case f.Scope == model.NotInstalled:
		return verdict{Elsewhere, "loads once it is installed"}
	}
	if disk.Contains(home, b.Start) {
		return verdict{}
	}
	return verdict{Elsewhere, "loads in a session that starts in " + b.show(home)}
}
