// Package list prints what the loader says: what Antigravity will load, and what it will skip.
package list

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

// Inventory is the JSON output of aglint list. Its names are permanent.
type Inventory struct {
	Version int                   `json:"version"`
	Items   []*Item               `json:"items"`
	Summary map[loader.Status]int `json:"summary"`
}

// Item is a loader.Item with its place.
type Item struct {
	Kind     string         `json:"kind"`
	Name     string         `json:"name"`
	Path     string         `json:"path"`
	From     string         `json:"from"`             // the customization folder, or whatever else holds it
	Plugin   string         `json:"plugin,omitempty"` // the plugin's folder
	Status   loader.Status  `json:"status"`
	Reason   string         `json:"reason,omitempty"`
	Detail   string         `json:"detail,omitempty"`
	Events   []loader.Event `json:"events,omitempty"`
	Schedule *Schedule      `json:"schedule,omitempty"`

	about string
	scope int // where its folder comes in the list
}

// Schedule is when a sidecar runs.
type Schedule struct {
	Cron    string    `json:"cron"`
	English string    `json:"english"`
	Zone    string    `json:"zone,omitempty"` // without one, Next assumes the local zone
	Next    time.Time `json:"next,omitzero"`
}

// Build lists the items of checked files. paths says how their paths are shown.
func Build(results []*session.Result, paths loader.Loader, now time.Time) *Inventory {
	inventory := &Inventory{Version: 1, Items: []*Item{}, Summary: map[loader.Status]int{}}
	for _, status := range loader.Statuses {
		inventory.Summary[status] = 0
	}
	for _, r := range results {
		for _, one := range r.Loaded.Items {
			f, shown := r.File, one.Shown()
			item := &Item{
				Kind: shown.Kind, Name: shown.Name, Path: disk.Display(paths.Dir, f.Path), From: paths.Show(holderOf(f)),
				Status: shown.Status, Reason: shown.Reason, Detail: shown.Detail, Events: shown.Events, Schedule: scheduleOf(f, now),
				about: shown.About(), scope: scopeOrder(f),
			}
			if f.Plugin != "" {
				item.Plugin = paths.Show(f.Plugin)
			}
			inventory.Items = append(inventory.Items, item)
			inventory.Summary[item.Status]++
		}
	}
	slices.SortStableFunc(inventory.Items, func(x, y *Item) int {
		return cmp.Or(x.scope-y.scope, cmp.Compare(x.From, y.From), cmp.Compare(x.Plugin, y.Plugin), slices.Index(kinds, x.Kind)-slices.Index(kinds, y.Kind))
	})
	return inventory
}

// kinds are in the order that they are shown.
var kinds = []string{"plugin", "instructions", "rule", "skill", "workflow", "agent", "hook", "server", "sidecar", "registry", "settings", "permission", "file"}

func scopeOrder(f *model.File) int {
	if f.Kind == model.KindInstructions && f.Scope == model.NotInstalled && f.Plugin == "" {
		return 0
	}
	return slices.Index([]model.Scope{model.Workspace, model.Global, model.NotInstalled}, f.Scope)
}

// holderOf returns the folder that a file is listed under.
func holderOf(f *model.File) string {
	switch {
	case f.Root != "":
		return f.Root
	case f.Scope == model.Global:
		return f.Dir()
	case f.Plugin == "" && f.Kind.Is(model.KindSkill|model.KindSidecar) && f.Dir() != f.Workspace:
		return filepath.Dir(f.Dir())
	}
	return cmp.Or(f.Plugin, f.Workspace)
}

func scheduleOf(f *model.File, now time.Time) *Schedule {
	if f.Sidecar() == nil || f.Sidecar().Schedule == nil || f.Sidecar().Schedule.English == "" {
		return nil
	}
	s := f.Sidecar().Schedule
	schedule := &Schedule{Cron: s.Node.Text, English: s.English, Zone: s.Zone}
	if runs := s.Runs(now, 1); len(runs) > 0 {
		schedule.Next = runs[0]
	}
	return schedule
}
