package permission

import (
	"path"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Overridden maps each rule that can never decide a call to a rule of a stronger list that matches all that it does.
func Overridden(rules []*Rule) map[*Rule]*Rule {
	winners := map[*Rule]*Rule{}
	// A project's allow rule may outrank the CLI's settings, so those count only against the other files.
	global, others := newIndex(), newIndex()
	for _, list := range Lists {
		live := slices.DeleteFunc(slices.Clone(rules), func(r *Rule) bool { return r.List != list || !r.inForce() || r.Target == "" })
		for _, r := range live {
			winner := others.covering(r)
			if winner == nil && !r.from(model.KindProject) {
				winner = global.covering(r)
			}
			if winner != nil {
				winners[r] = winner
			}
		}
		for _, r := range live {
			switch {
			case list == Allow || winners[r] != nil:
			case r.from(model.KindCLISettings):
				global.add(r)
			default:
				others.add(r)
			}
		}
	}
	return winners
}

// Every kind of target is a prefix of what it matches: words of a command, folders of a path, labels of a host
// from the right. So one trie finds the rule that covers another, in time linear in the number of rules.
type index struct {
	edges    map[edge]int
	rules    map[int]*Rule
	patterns []*Rule
	budget   int // for trying patterns, which no index helps with
}

type edge struct {
	from int
	step string
}

func newIndex() *index {
	return &index{edges: map[edge]int{}, rules: map[int]*Rule{}, budget: 20_000_000}
}

// steps returns the target as a path through the trie.
func (r *Rule) steps() []string {
	switch {
	case r.CoversAll():
		return nil
	case r.Action.Target == antigravity.FileTarget:
		return strings.Split(strings.TrimSuffix(path.Clean(r.system.slashed(r.Target)), "/"), "/")
	case r.Action.Target == antigravity.HostTarget:
		name, port, _ := splitSite(r.Target)
		labels := strings.Split(name+":"+port, ".")
		slices.Reverse(labels)
		return labels
	case r.Action.Target == antigravity.ToolTarget:
		return strings.Split(strings.TrimSuffix(r.Target, "/*"), "/")
	case r.pattern != nil && r.pattern.byWord && len(r.pattern.pieces) > 0:
		return r.pattern.pieces
	}
	if commands := r.commands(); len(commands) == 1 && r.pattern == nil && !r.system.Windows {
		return commands[0]
	}
	return []string{r.Target}
}

func (x *index) add(r *Rule) {
	const deepest, mostPatterns, longestPattern = 64, 100, 200
	steps := r.steps()
	if len(steps) > deepest || r.Action.Target == antigravity.ToolTarget && !r.CoversAll() && !strings.Contains(r.Target, "/") {
		return
	}
	if r.pattern != nil && len(x.patterns) < mostPatterns && len(r.Target) <= longestPattern && !strings.Contains(r.Target, "{") {
		x.patterns = append(x.patterns, r)
	}
	x.insert(r.Name, steps, r)
	if r.Name != writeAction && r.governs(writeAction) {
		x.insert(writeAction, steps, r)
	}
}

func (x *index) insert(action string, steps []string, r *Rule) {
	at := 0
	for _, step := range append([]string{action}, steps...) {
		next, ok := x.edges[edge{at, step}]
		if !ok {
			next = len(x.edges) + 1
			x.edges[edge{at, step}] = next
		}
		at = next
	}
	if x.rules[at] == nil {
		x.rules[at] = r
	}
}

func (x *index) covering(r *Rule) *Rule {
	if len(x.edges) == 0 {
		return nil
	}
	steps := r.steps()
	at, ok := x.edges[edge{0, r.Name}]
	for i := 0; ok; i++ {
		if x.rules[at] != nil {
			return x.rules[at]
		}
		if i == len(steps) {
			break
		}
		at, ok = x.edges[edge{at, steps[i]}]
	}
	if r.Action.Target != antigravity.CommandTarget || r.pattern != nil || r.CoversAll() {
		return nil
	}
	for _, other := range x.patterns {
		if x.budget -= len(other.Target) * len(r.Target); x.budget < 0 {
			break
		}
		if other.pattern.matchesWords(steps) {
			return other
		}
	}
	return nil
}
