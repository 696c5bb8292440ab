package script

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// findMistakes marks the reads of fields that are never sent and that the script cannot do without.
// It reports whether it has found a mistake that another pass could see past.
func (r *reading) findMistakes() (foundMore bool) {
	forgive := func(path string) { foundMore, r.forgiven[path] = foundMore || !r.forgiven[path], true }
	if r.trace.Incomplete {
		r.trace.Unseen = r.unseenWords()
	}
	m := mistakes{reading: r, live: map[model.Site]bool{}, known: map[string][]string{}}
	if m.survey(); len(r.forgiven) == 0 {
		r.trace.ServesOthers = m.isBilingual && slices.ContainsFunc(r.trace.Comparisons, func(c *model.ValueTest) bool {
			return strings.HasPrefix(c.Path, antigravity.ToolArgsField) && r.trace.Reads(c.Path)
		})
	}
	for _, read := range r.trace.Fields {
		if read.In == model.InPayload && !read.Sent {
			if read.Suggestion, read.Mistaken = m.check(read); read.Mistaken {
				forgive(read.Path)
			}
		}
	}
	for _, test := range r.trace.Comparisons {
		if test.Closed && !r.trace.ServesOthers && !r.trace.CanMatch(test.Path) && !r.testedBlindly[test.Path] && (test.Path != "hookEventName" || antigravity.EventNamed(test.Value) == nil) {
			forgive(test.Path)
		}
	}
	return foundMore
}

// mistakes holds what the verdict on each read depends on.
type mistakes struct {
	*reading
	live        map[model.Site]bool // the reads that find something at one path or another
	known       map[string][]string // the answers of standIns
	isBlind     bool                // it reads nothing that only Antigravity sends
	isBilingual bool                // it reads some field under another product's name, and under Antigravity's too
}

func (m *mistakes) survey() {
	m.isBlind = !m.trace.SearchesArguments
	for _, read := range m.trace.Fields {
		if read.Sent && read.In == model.InPayload {
			m.live[read.Site] = true
			m.isBlind = m.isBlind && (read.Path == "cwd" || read.Path == "error")
		}
	}
	for _, read := range m.trace.Fields {
		if !read.Sent && slices.ContainsFunc(m.standIns(read.Path), m.trace.Reads) {
			m.isBilingual = true
		}
	}
}

// check returns where the thing that a read seeks is sent, and whether the script misses it.
func (m *mistakes) check(read *model.FieldRead) (suggestion string, isMistaken bool) {
	if outer := m.outerMistake(read.Path); outer != nil || m.live[read.Site] {
		return "", false
	}
	standIns := m.standIns(read.Path)
	if len(standIns) == 0 {
		return "", m.missesUnknown(read)
	}
	suggestion = standIns[0]
	switch {
	case slices.ContainsFunc(standIns, m.falls):
		return suggestion, false
	case m.forgiven[read.Path], read.Path == "toolCall."+read.Key() && suggestion == antigravity.ToolArgsField: // within that object, there is no product to tell apart
		return suggestion, true
	case read.Tested || suggestion == "hookEventName":
		return suggestion, m.hangsOn(read)
	case !m.sentAt(suggestion).possible: // it is meant for another event
		return suggestion, !m.isBilingual && !m.servesSeveralEvents(read)
	}
	// A script for several products can usually do without the minor fields, and tells the products apart by the others.
	isMajor := strings.HasPrefix(suggestion, "toolCall") || suggestion == "conversationId" || suggestion == "lastUserInput" || text.Fold(read.Path) == "transcriptpath"
	return suggestion, isMajor && !m.conditions[read] || !m.isBilingual
}

// hangsOn reports whether the script's work depends on a read that may also be just its way to tell the products apart.
func (m *mistakes) hangsOn(read *model.FieldRead) bool {
	isIdle := len(m.trace.Programs)+len(m.trace.Exits) == 0 && !m.trace.WritesFile &&
		!slices.ContainsFunc(m.trace.Prints, func(p *model.Print) bool { return p.Text != "{}" })
	return isIdle && !read.Tested || m.isBlind && (m.Event.Grouped || isIdle) && !m.mayReadUnseen()
}

// servesSeveralEvents reports whether a read of another event's field is in code that is written for any event.
func (m *mistakes) servesSeveralEvents(read *model.FieldRead) bool {
	return len(m.trace.Files) > 1 && read.Site.Path != m.trace.Files[0] ||
		slices.ContainsFunc(m.trace.Fields, func(r *model.FieldRead) bool { return r.Path == antigravity.ToolArgsField+".Cwd" }) ||
		slices.ContainsFunc(m.Event.OwnPayload(antigravity.Newest), func(f antigravity.PayloadField) bool { return m.trace.Reads(f.Name) })
}

// outerMistake returns the read of an object that is not sent either, within which a path lies.
func (m *mistakes) outerMistake(path string) *model.FieldRead {
	for _, read := range m.trace.Fields {
		if !read.Sent && strings.HasPrefix(path, read.Path+".") {
			return read
		}
	}
	return nil
}

// missesUnknown decides on a field for which Antigravity has no counterpart.
func (m *mistakes) missesUnknown(read *model.FieldRead) bool {
	switch {
	case read.Tested || m.mayReadUnseen():
		return false
	case antigravity.IsToolResult(strings.TrimPrefix(read.Path, "toolCall.")) && m.Event == antigravity.PostToolUse:
		return !m.isBilingual && !m.trace.Reads("error") && !m.trace.Reads("transcriptPath")
	case strings.HasPrefix(read.Path, antigravity.ToolArgsField+"."):
		return !m.admitsOthers && !m.trace.SearchesArguments && !m.hasBetter(func(r *model.FieldRead) bool { return strings.HasPrefix(r.Path, antigravity.ToolArgsField+".") })
	}
	return m.Event.Grouped && !m.hasBetter(func(r *model.FieldRead) bool { return r.Path != "cwd" })
}

// hasBetter reports whether one of some reads is of a field that is sent, or that has a counterpart.
func (m *mistakes) hasBetter(among func(*model.FieldRead) bool) bool {
	return slices.ContainsFunc(m.trace.Fields, func(r *model.FieldRead) bool { return among(r) && (r.Sent || len(m.standIns(r.Path)) > 0) })
}

// mayReadUnseen reports whether the script may turn to Antigravity's names in a part that could not be followed.
func (m *mistakes) mayReadUnseen() bool {
	return slices.ContainsFunc(m.allKeys(), m.trace.MayRead)
}

// falls reports whether the script can fall back on a path.
func (m *mistakes) falls(path string) bool {
	if m.trace.Reads(path) || m.trace.SearchesArguments && strings.HasPrefix(path, antigravity.ToolArgsField+".") && !m.isSearchByKey() {
		return true
	}
	word := model.LastKey(path)
	if path == antigravity.ToolArgsField || path == antigravity.ToolNameField {
		word = "toolCall"
	}
	return m.trace.MayRead(word)
}

// isSearchByKey reports whether the script goes through the arguments only to find a key, and tests none of them blindly.
func (m *mistakes) isSearchByKey() bool {
	return !slices.ContainsFunc(m.trace.Comparisons, func(t *model.ValueTest) bool { return strings.HasSuffix(t.Path, anywhere) })
}

// standIns returns the paths at which Antigravity sends what a script seeks at this one, the best first.
func (m *mistakes) standIns(path string) []string {
	paths, ok := m.known[path]
	if !ok {
		paths = m.findStandIns(path)
		m.known[path] = paths
	}
	return paths
}

func (m *mistakes) findStandIns(path string) []string {
	parent, key := "", path
	if i := strings.LastIndexByte(path, '.'); i >= 0 {
		parent, key = path[:i], path[i+1:]
	}
	arguments := m.argumentsFor(key)
	switch parent {
	case antigravity.ToolArgsField:
		if len(arguments) == 0 {
			return m.nearest(parent, key)
		}
		return arguments
	case "toolCall":
		fields := slices.DeleteFunc(antigravity.FieldsFor(key), func(f string) bool { return !strings.HasPrefix(f, "toolCall.") })
		return slices.Concat(fields, arguments, m.nearest(parent, key))
	case "", anywhere:
		return slices.Concat(antigravity.FieldsFor(key), arguments, m.nearest("", key))
	}
	return nil
}

// argumentsFor returns the paths of the arguments that mean what this name does, those of the present tools first.
func (h *handler) argumentsFor(name string) (paths []string) {
	role := antigravity.RoleFor(name)
	if role == 0 || !h.Event.Grouped {
		return nil
	}
	for _, tool := range antigravity.Tools {
		if arg := tool.Arg(role); arg != "" && (len(h.arguments) == 0 || slices.Contains(h.tools, tool.Name)) {
			paths = append(paths, below(antigravity.ToolArgsField, arg))
		}
	}
	return paths
}

// nearest returns the key that another is a typo for. At the top level that may be a field of another event.
func (m *mistakes) nearest(parent, key string) []string {
	keys := m.keysAt(parent)
	if parent == "" {
		for _, event := range antigravity.Events {
			for _, field := range event.OwnPayload(antigravity.Newest) {
				keys = append(keys, field.Name)
			}
		}
	}
	if nearest, _ := text.Nearest(key, keys); nearest != "" && nearest != "error" && len(key) > 4 {
		return []string{below(parent, nearest)}
	}
	return nil
}
