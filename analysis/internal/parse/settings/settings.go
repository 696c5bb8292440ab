// Package settings parses Antigravity's own settings files. What their permission rules mean is for engine/permission to say.
package settings

import (
	"slices"
	"strconv"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// ParseSettings reads the CLI's settings.json, the user's config.json or a project's file.
func ParseSettings(f *model.File, _ *model.Env) {
	root, s := f.Tree(), &model.Settings{}
	switch f.Content = s; f.Kind {
	case model.KindCLISettings:
		s.ListsAt = []string{"permissions"}
		checkHistorySize(f)
	case model.KindProject:
		s.ListsAt = []string{"permissionGrants", "permissionGrants"}
	default:
		s.ListsAt = []string{"userSettings", "globalPermissionGrants"}
		s.Sidecars, s.Plugins = root.Get("sidecars").ByName(), root.Get("plugins").ByName()
	}
	holder := root
	for _, key := range s.ListsAt {
		s.MisplacedLists = append(s.MisplacedLists, misplacedIn(holder, key)...)
		holder = holder.Get(key)
	}
	s.Lists = holder
}

func checkHistorySize(f *model.File) {
	node := f.Tree().Get("historySize")
	if !node.Is(tree.Number) {
		return
	}
	if size, err := strconv.ParseInt(node.Text, 10, 32); err == nil && size < antigravity.SmallestHistorySize {
		f.Invalid = append(f.Invalid, model.Message{Span: node.Span, Text: `"historySize" cannot be below -1`, Help: "-1 keeps every prompt, and 0 none"})
	}
}

// misplacedIn finds the lists in an object, and those under a key that is right for another file.
func misplacedIn(object *tree.Node, onTheWay string) []*tree.Node {
	var found []*tree.Node
	for _, m := range object.Members() {
		switch name := m.Name(); name {
		case onTheWay:
		case "permissions", "permissionGrants", "globalPermissionGrants", "userSettings":
			if isFilled(m.Get("allow")) || isFilled(m.Get("ask")) || isFilled(m.Get("deny")) || m.Get("globalPermissionGrants") != nil {
				found = append(found, m)
			}
		default:
			if slices.Contains(permission.Lists, name) && isFilled(m) {
				found = append(found, m)
			}
		}
	}
	return found
}

func isFilled(list *tree.Node) bool { return len(list.Elements()) > 0 }
