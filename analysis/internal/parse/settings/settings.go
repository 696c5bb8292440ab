package settings

import (
	"slices"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

// lists are in order of strength.
var lists = []string{"deny", "ask", "allow"}

// ParseSettings reads the CLI's settings.json, the user's config.json or a project's file.
func ParseSettings(f *model.File, _ *model.Env) {
	root, s := f.Tree(), &model.Settings{}
	switch f.Content = s; f.Kind {
	case model.KindCLISettings:
		s.ListsAt = []string{"permissions"}
	case model.KindProject:
		s.ListsAt = []string{"permissionGrants", "permissionGrants"}
	default:
		s.ListsAt = []string{"userSettings", "globalPermissionGrants"}
		s.Sidecars, s.Plugins = byName(root.Get("sidecars")), byName(root.Get("plugins"))
	}
	holder := root
	for _, key := range s.ListsAt {
		s.MisplacedLists = append(s.MisplacedLists, misplacedIn(holder, key)...)
		holder = holder.Get(key)
	}
	for _, list := range lists {
		s.Permissions = append(s.Permissions, ParseList(holder.Get(list), list)...)
	}
	markOverridden(s.Permissions)
}

func byName(object *tree.Node) map[string]*tree.Node {
	members := make(map[string]*tree.Node, len(object.Members()))
	for _, m := range object.Members() {
		members[m.Name()] = m
	}
	return members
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
			if slices.Contains(lists, name) && isFilled(m) {
				found = append(found, m)
			}
		}
	}
	return found
}

func isFilled(list *tree.Node) bool { return len(list.Elements()) > 0 }
