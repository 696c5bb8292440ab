// Package migrate plans how the set-up of Claude Code, Cursor or Gemini CLI becomes Antigravity's, and proves
// that the moved hooks decide as before. Planning writes nothing and starts no program.
//
// An item is one thing of the old set-up. It starts out as left, and what no converter claims becomes an item too,
// so that nothing can be dropped in silence.
package migrate

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint/scaffold"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/foreign"
)

// Status says what becomes of an item.
type Status string

// The statuses.
const (
	Moved   Status = "moved"
	Changed Status = "changed" // moved, with a loss
	Left    Status = "left"
)

// Item is one thing of the old set-up. Its paths start at the workspace root.
type Item struct {
	Source string `json:"source"` // its file, and what it is in that file
	Target string `json:"target"`
	Status Status `json:"status"`
	Reason string `json:"reason"`

	Path      string `json:"path"`
	Line      int    `json:"line"`
	Malformed bool   `json:"malformed,omitempty"`

	name    string
	reasons []string
}

func (i *Item) leave(reasons ...string) { i.Status, i.Target, i.reasons = Left, "", reasons }

func (i *Item) move(target string, losses ...string) {
	if i.Status, i.Target, i.reasons = Moved, target, slices.Clone(losses); len(losses) > 0 {
		i.Status = Changed
	}
}

// note adds a remark that is no loss.
func (i *Item) note(remark string) { i.reasons = append(i.reasons, remark) }

const alreadyThere = "it is there already"

// Plan is all that a move would do.
type Plan struct {
	Workspace string
	Items     []*Item
	Changes   []disk.Change
	Offer     Offer // for the user's own file; never written

	newHooks []string // the names of those that Changes add
}

// Malformed counts the items that could not be read.
func (p *Plan) Malformed() (n int) {
	for _, item := range p.Items {
		if item.Malformed {
			n++
		}
	}
	return n
}

// planner makes a Plan. Its paths are slash-separated and start at the workspace root, unless they are said to be absolute.
type planner struct {
	*Plan
	session session.Session
	files   model.FS
	target  *antigravity.Target
	home    string
	root    string // the customization folder
	from    *foreign.Product

	claimed   map[string]bool   // the source files and folders that have an item
	created   map[string]string // the text of each new file
	edited    []*jsonFile
	hooks     map[string]*movedHook
	skills    map[string]string // by name, the SKILL.md that each skill comes from
	workflows map[string]string // likewise; a new skill would take a workflow's command
	rules     map[string]string // by name, the trigger and text of each moved rule
	inlined   map[string]string // by real path, the file that makes each one apply in every conversation
	nested    map[string]string // the same for a subfolder; also by the folder and the text
}

// Found returns the products that have files in a folder.
func Found(files model.FS, dir string) []*foreign.Product {
	return slices.DeleteFunc(slices.Clone(foreign.Products), func(p *foreign.Product) bool {
		return !slices.ContainsFunc(slices.Concat([]string{p.Folder}, p.Settings, p.Instructions, p.Plugins, p.Others), func(name string) bool {
			return name != agentsFile && files.Stat(filepath.Join(dir, filepath.FromSlash(name))).Exists()
		})
	})
}

// NewPlan reads the products' files in a workspace, which the session must have loaded.
func NewPlan(s session.Session, workspace, home string, products []*foreign.Product) *Plan {
	p := &planner{
		Plan: &Plan{Workspace: workspace, Items: []*Item{}}, session: s, files: s.FS(), home: home,
		claimed: map[string]bool{}, created: map[string]string{}, hooks: map[string]*movedHook{},
		inlined: map[string]string{}, nested: map[string]string{}, rules: map[string]string{},
		skills: map[string]string{}, workflows: map[string]string{},
	}
	p.target = s.TargetIn(workspace)
	p.root = filepath.Base(scaffold.CustomizationFolder(p.files, workspace))
	p.noteLoaded()
	for _, p.from = range products {
		settings := p.readSettings()
		p.moveHooks(settings)
		p.moveServers(settings)
		p.offerPermissions(settings)
		p.offerPolicies()
		p.moveInstructions(settings)
		p.moveRules()
		p.moveSkills()
		p.moveCommands()
		p.moveAgents()
		p.leaveOtherSettings(settings)
		p.leaveOtherFiles()
	}
	for _, file := range p.edited {
		if file.changed {
			p.Changes = append(p.Changes, disk.Change{Path: p.abs(file.path), Old: file.saved, New: file.bom + file.Source})
		}
	}
	slices.SortFunc(p.Changes, func(a, b disk.Change) int { return cmp.Compare(a.Path, b.Path) })
	p.finishItems()
	return p.Plan
}

// finishItems puts the items of each file together, in the order of their lines.
func (p *planner) finishItems() {
	first := map[string]int{}
	for i, item := range slices.Backward(p.Items) {
		first[item.Path], item.Source = i, item.Path
		if item.name != "" {
			item.Source += ": " + item.name
		}
		item.Reason = text.MaskTokens(strings.Join(item.reasons, "; "))
	}
	slices.SortStableFunc(p.Items, func(a, b *Item) int { return cmp.Or(first[a.Path]-first[b.Path], a.Line-b.Line) })
}

// item adds the item that a whole file or folder is.
func (p *planner) item(file string) *Item {
	item := &Item{Status: Left, Path: file, Line: 1}
	p.Items, p.claimed[file] = append(p.Items, item), true
	return item
}

// itemAt adds the item that a part of a file is.
func (p *planner) itemAt(src *source, node *tree.Node, name string) *Item {
	item := p.item(src.path)
	item.name, item.Line, src.claimed[node] = name, src.line(node.Whole().Start), true
	return item
}

func (p *planner) abs(file string) string {
	return filepath.Join(p.Workspace, filepath.FromSlash(file))
}

func (p *planner) stat(file string) model.Entry { return p.files.Stat(p.abs(file)) }

func (p *planner) isFile(file string) bool { return p.stat(file).Exists() && !p.stat(file).IsDir() }

// real returns a path with its links resolved, or "" if that leads out of the workspace.
func (p *planner) real(file string) string {
	if inside, ok := disk.Inside(disk.RealPath(p.Workspace), disk.RealPath(p.abs(file))); ok {
		return cmp.Or(filepath.ToSlash(inside), ".")
	}
	return ""
}

// filesBelow returns the files with an ending at any depth of a folder.
func (p *planner) filesBelow(dir, ending string) (found []string) {
	const deepest = 8 // a link can make a loop
	for _, name := range p.files.List(p.abs(dir)) {
		switch file := path.Join(dir, name); {
		case p.stat(file).IsDir() && strings.Count(file, "/") < deepest && !disk.Contains(disk.RealPath(p.abs(file)), disk.RealPath(p.abs(dir))):
			found = append(found, p.filesBelow(file, ending)...)
		case strings.HasSuffix(name, ending):
			found = append(found, file)
		}
	}
	return found
}
