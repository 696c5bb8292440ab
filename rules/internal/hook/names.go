package hook

import (
	"fmt"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/rules/internal/shared"
)

var hookNameRepeated = hookRule("hook-name-repeated", "two hooks in one file have the same name", lint.Error, func(p *lint.Pass) {
	if len(p.Hooks().Repeated) == 0 {
		return
	}
	names := topLevelNames(p)
	for _, problem := range p.Hooks().Repeated {
		f := shared.SchemaFinding(p, problem)
		f.Message = "a later hook is also named " + text.Quote(problem.Node.Name()) + ", so Antigravity drops this one"
		f.Help = "rename one of them, or merge their events"
		if f.Fixes == nil && !p.Doc.Broken() { // an identical copy is removed instead
			name := names.free(problem.Node.Name())
			f.Fixes = lint.UnsafeFix("Rename it to "+text.Quote(name), problem.Node.Key.Set(name))
		}
		p.Report(f)
	}
})

// takenNames counts how often each top-level key was taken, by the file or by a fix.
type takenNames map[string]int

func topLevelNames(p *lint.Pass) takenNames {
	names := takenNames{}
	for _, member := range p.Tree().Members() {
		names[member.Name()] = 1
	}
	return names
}

// free takes a key that nothing else has.
func (names takenNames) free(wanted string) string {
	name := wanted
	for names[name] > 0 {
		names[wanted]++
		name = fmt.Sprintf("%s-%d", wanted, names[wanted])
	}
	names[name] = 1
	return name
}
