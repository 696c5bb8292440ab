package convert

import (
	"slices"
	"strconv"
	"time"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/foreign"
)

// Pasted returns the edits that convert the matchers and timeouts of an event that was pasted into hooks.json.
// They go with the edit that renames the event, since only its old name tells which product they were written for.
func Pasted(event *tree.Node) (edits []text.Edit) {
	for _, p := range foreign.Products {
		old := p.EventNamed(event.Name())
		if old == nil || slices.Contains(antigravity.EventNames(), old.Name) {
			continue
		} else if _, implied := old.Ours(); implied != "" {
			return nil
		}
		for _, entry := range event.Elements() {
			matcher := entry.Get("matcher")
			names := plainNames(matcher.Str())
			isOwn := old.Subject == foreign.ToolName && len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(p.Tools, name) })
			if tools, err := Tools(p, matcher.Str()); isOwn && err == nil && tools != "" && tools != matcher.Text {
				edits = append(edits, matcher.Set(tools))
			}
			for _, handler := range append([]*tree.Node{entry}, entry.Get("hooks").Elements()...) {
				edits = append(edits, pastedTimeout(p, handler.Get("timeout"))...)
			}
		}
	}
	return edits
}

func pastedTimeout(p *foreign.Product, timeout *tree.Node) []text.Edit {
	const shortest = 100 // below this, the author has turned to seconds already
	if value, _ := timeout.Int(); value < shortest || p.TimeoutUnit == time.Second {
		return nil
	}
	seconds, _ := Seconds(timeout, p.TimeoutUnit) // it is a number above 0
	return []text.Edit{{Span: timeout.Span, New: strconv.Itoa(seconds)}}
}
