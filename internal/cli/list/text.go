package list

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/engine/loader"
)

// branch is a line of the tree, with those below it.
type branch struct {
	label    string
	notes    []string
	where    string // why it, or all that is below it, loads only elsewhere
	branches []*branch
}

func (b *branch) add(label string) *branch {
	b.branches = append(b.branches, &branch{label: label})
	return b.branches[len(b.branches)-1]
}

// Text draws the inventory as a tree.
func (v *Inventory) Text(p output.Palette) string {
	if len(v.Items) == 0 {
		return "Antigravity finds nothing to load here.\n"
	}
	var top branch
	folders, plugins := map[string]*branch{}, map[string]*branch{}
	for _, item := range v.Items {
		if folders[item.From] == nil {
			folders[item.From] = top.add(p.Bold(text.Printable(item.From)))
		}
		parent := folders[item.From]
		if plugin := plugins[item.Plugin]; plugin != nil {
			parent = plugin
		}
		line := parent.add(item.label(p))
		if item.Status == loader.Elsewhere {
			line.where = item.Reason
		}
		if line.notes = item.notes(p); item.Kind == "plugin" && item.Plugin != "" {
			plugins[item.Plugin] = line
		}
	}
	var out strings.Builder
	for _, folder := range top.branches {
		if where := folder.branches[0].where; !slices.ContainsFunc(folder.branches, func(b *branch) bool { return b.where != where }) {
			folder.where = where
		}
		out.WriteString(folder.line("", p))
		folder.draw(&out, "", p)
		out.WriteString("\n")
	}
	return out.String() + v.totals() + "\n"
}

// line leaves out what the line above it has said already.
func (b *branch) line(said string, p output.Palette) string {
	if b.where == "" || b.where == said {
		return b.label + "\n"
	}
	return b.label + p.Dim(" ("+text.Printable(b.where)+")") + "\n"
}

func (b *branch) draw(out *strings.Builder, indent string, p output.Palette) {
	for i, child := range b.branches {
		fork, rail := "├── ", "│   "
		if i == len(b.branches)-1 {
			fork, rail = "└── ", "    "
		}
		out.WriteString(p.Dim(indent+fork) + child.line(b.where, p))
		for _, note := range child.notes {
			out.WriteString(p.Dim(indent+rail) + "  " + note + "\n")
		}
		child.draw(out, indent+rail, p)
	}
}

func (i *Item) label(p output.Palette) string {
	label := p.Dim(i.Kind) + " " + text.Printable(i.Name)
	if i.about != "" {
		label += ": " + text.Printable(i.about)
	}
	return label
}

func (i *Item) notes(p output.Palette) (notes []string) {
	if s := i.Schedule; s != nil {
		note := s.English
		if !s.Next.IsZero() && i.Status != loader.Skipped {
			if note += "; next run " + s.Next.Format("Mon 2 Jan 2006 15:04 MST"); s.Zone == "" {
				note += ", if Antigravity uses your time zone"
			}
		}
		notes = append(notes, text.Printable(note))
	}
	switch reason := " " + text.Printable(i.Reason); i.Status {
	case loader.Skipped:
		notes = append(notes, p.Red("skipped:")+reason)
	case loader.Unsure:
		notes = append(notes, p.Yellow("unsure:")+reason)
	case loader.Off:
		notes = append(notes, p.Cyan("off:")+reason)
	}
	return notes
}

func (v *Inventory) totals() string {
	totals := loader.Tally(v.Summary)
	if v.Summary[loader.Skipped]+v.Summary[loader.Unsure] > 0 {
		totals += ". Run aglint check to see each mistake and its fix"
	}
	return totals + "."
}
