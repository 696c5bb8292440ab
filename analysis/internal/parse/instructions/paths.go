package instructions

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/markdown"
	"github.com/aglint/aglint/internal/model"
)

// resolve looks a path up from each base in turn. A missing one is left as from the first.
func resolve(ref *model.Reference, env *model.Env, bases ...string) {
	if rest, inHome := strings.CutPrefix(ref.Written, "~/"); inHome {
		if env.Home != "" {
			ref.Base, ref.Path, ref.Rewrite = env.Home, filepath.Join(env.Home, filepath.FromSlash(rest)), nil
			ref.Entry = env.FS.Stat(ref.Path)
		}
		return
	}
	if strings.ContainsAny(ref.Written, "$<*{") {
		return
	}
	for i, base := range bases {
		if other := *ref; base != "" && !slices.Contains(bases[:i], base) {
			if other.Resolve(env.FS, base); i == 0 || other.Presence != model.Missing {
				*ref = other
			}
			if ref.Presence != model.Missing {
				return
			}
		}
	}
}

// addLink lets an editor follow an ordinary link. Antigravity does nothing with one, so one that is missing is no fault.
func addLink(f *model.File, env *model.Env, item markdown.Item) {
	if item.Kind != markdown.Link {
		return
	}
	if ref := markdown.Target(f.Text, item); ref != nil && ref.Written[0] != '/' {
		if resolve(ref, env, f.Dir(), f.Workspace); ref.Exists() {
			f.References = append(f.References, ref)
		}
	}
}
