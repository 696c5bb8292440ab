package discovery

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/model"
)

// A skill's pages are its other Markdown files: those beside SKILL.md, and those up to two levels down in a folder for reading.
// Templates, assets and examples are left out, since their links are for wherever they are copied to.

const deepestPage = 2

func holdsPages(name string) bool {
	return slices.Contains([]string{"references", "reference", "resources", "docs", "guides", "rules", "steps"}, name)
}

func isCopiedElsewhere(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "template") || strings.Contains(name, "example") || strings.Contains(name, "sample") || name == "assets"
}

var relativeLink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\(|: *)<?[^\s:#)]+(?:[\s#)]|$)`) })

// isSkillPage reports whether a file is a page with a link to check. One without is left alone, like any other document.
func (f *Finder) isSkillPage(d *folder, name string) bool {
	if !d.inSkills || !isMarkdown(name) || name == skillName || isReadme(name) || strings.HasPrefix(name, "CHANGELOG") || isCopiedElsewhere(name) {
		return false
	}
	skill := d
	for depth := 0; !f.exists(skill.child(skillName)); depth++ {
		isLast := skill.parent != nil && f.exists(skill.parent.child(skillName))
		if depth == deepestPage || skill.parent == nil || isCopiedElsewhere(skill.name()) || isLast && !holdsPages(skill.name()) {
			return false
		}
		skill = skill.parent
	}
	return skill.name() != "skills" && skill.unread == nil && f.hasRelativeLink(d.child(name))
}

func (f *Finder) hasRelativeLink(path string) bool {
	for rest, found := f.read(path), true; found; {
		if _, rest, found = strings.Cut(rest, "]"); strings.IndexAny(rest[:min(len(rest), 1)], "(:") == 0 && relativeLink().MatchString(rest[:min(len(rest), 256)]) {
			return true
		}
	}
	return false
}

// pages adds the pages in a subfolder of a skill, and nothing else that is there.
func (w *walker) pages(parent *folder, name string, depth int, h *harvest) {
	if depth > deepestPage || depth == 1 && !holdsPages(name) || isCopiedElsewhere(name) {
		return
	}
	d := w.step(parent, name)
	if w.skips(d) {
		return
	}
	entries, _ := w.FS.Entries(d.path, true) // a folder that cannot be listed shows as a broken link in the skill
	var found marks
	for _, e := range entries {
		found |= markOf(e.Name)
	}
	w.settle(d, found)
	for _, e := range entries {
		if e.Type.IsDir() {
			w.pages(d, e.Name, depth+1, h)
		} else if isMarkdown(e.Name) && decide(w.Finder, func(f *Finder) bool { return f.hasRelativeLink(d.child(e.Name)) }) { // most have none
			page, ok := w.classify(d, e.Name, false)
			h.add(page, ok && page.Kind == model.KindSkillPage)
		}
	}
}
