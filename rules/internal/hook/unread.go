package hook

import (
	"regexp"
	"slices"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// scriptKeys finds the names that handlers mention in their commands and scripts. It serves only to withhold a fix, so a guess will do.
type scriptKeys struct {
	files    model.FS
	handlers map[*model.Matcher][]*model.Handler
	modules  map[text.Span][]string // by command: the files that it was seen to load
	byScript map[string]map[string]bool
}

func newScriptKeys(p *lint.Pass) *scriptKeys {
	k := &scriptKeys{p.FS, map[*model.Matcher][]*model.Handler{}, map[text.Span][]string{}, map[string]map[string]bool{}}
	for _, h := range p.Hooks().All() {
		k.handlers[h.Matcher] = append(k.handlers[h.Matcher], h)
	}
	for _, trace := range p.Traces() {
		k.modules[trace.Command.Span] = trace.Files
	}
	return k
}

// unread returns a missed tool, or an argument of one, that a handler never mentions although it mentions the counterpart.
func (k *scriptKeys) unread(m *model.Matcher, missed []string) string {
	pairs := counterparts(m.Tools, missed)
	for _, h := range k.handlers[m] {
		sets := []map[string]bool{keysIn(h.Command.Text)}
		paths := slices.Clone(k.modules[h.Command.Span])
		for _, script := range h.Scripts {
			if script.Exists() {
				paths = append(paths, script.Path)
			}
		}
		for _, path := range paths {
			if k.byScript[path] == nil {
				src, _ := k.files.Read(path) // what cannot be read shows nothing
				k.byScript[path] = keysIn(src)
			}
			sets = append(sets, k.byScript[path])
		}
		mentions := func(name string) bool {
			return slices.ContainsFunc(sets, func(keys map[string]bool) bool { return keys[name] })
		}
		for _, pair := range pairs {
			if mentions(pair[0]) && pair[1] != "" && !mentions(pair[1]) {
				return pair[1]
			}
		}
	}
	return ""
}

// counterparts pairs the names and arguments of matched tools with those of the missed tools that do the same job.
func counterparts(matched, missed []string) (pairs [][2]string) {
	for _, name := range missed {
		to := antigravity.ToolNamed(name)
		for _, other := range antigravity.ToolNames(to.Family) {
			if from := antigravity.ToolNamed(other); slices.Contains(matched, other) {
				for _, role := range []antigravity.ArgRole{antigravity.PathArg, antigravity.ContentArg} {
					pairs = append(pairs, [2]string{from.Arg(role), to.Arg(role)})
				}
				pairs = append(pairs, [2]string{from.Name, to.Name})
			}
		}
	}
	return pairs
}

var keyPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(?:["'.|]|[{,][ \t]*|^[ \t]*)(\w+\(?)`) })

// keysIn returns the words that code may use as keys or values. A call keeps its bracket, so Python's Path(x) is not "Path".
func keysIn(code string) map[string]bool {
	keys := map[string]bool{}
	for _, match := range keyPattern().FindAllStringSubmatch(code, -1) {
		keys[match[1]] = true
	}
	return keys
}
