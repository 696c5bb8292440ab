package migrate

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Diff returns a change as a unified diff, with secrets masked.
func (p *Plan) Diff(c disk.Change) string {
	name := disk.Display(p.Workspace, c.Path)
	if c.Old == nil {
		return udiff.Unified("/dev/null", "b/"+name, "", text.MaskTokens(c.New))
	}
	return udiff.Unified("a/"+name, "b/"+name, maskedJSON(*c.Old), maskedJSON(c.New))
}

// maskedJSON also hides the values that only their key, or the flag before them, shows to be secret.
func maskedJSON(saved string) string {
	_, content := text.CutBOM(saved)
	var secrets []text.Span
	var visit func(node *tree.Node, name string)
	visit = func(node *tree.Node, name string) {
		if node.Is(tree.String) && node.Text != "" && text.IsSecret(name, node.Text) {
			secrets = append(secrets, node.Inner())
		}
		flag := ""
		for _, inner := range node.Items {
			visit(inner, inner.Name()+flag)
			if flag = ""; node.Is(tree.Array) && strings.HasPrefix(inner.Text, "-") {
				flag = strings.TrimLeft(inner.Text, "-")
			}
		}
	}
	if root := tree.ParseJSON(content).Root; root != nil {
		visit(root, "")
	}
	return text.Mask(text.Hide(content, secrets))
}

// Text returns the items, file by file, and the settings that are only shown.
func (p *Plan) Text(palette output.Palette) string {
	var out strings.Builder
	colours := map[Status]func(string) string{Moved: palette.Green, Changed: palette.Yellow, Left: palette.Dim}
	heading := ""
	for _, item := range p.Items {
		name, indent, colour := item.Path, "", colours[item.Status]
		if item.name != "" {
			if name, indent = item.name, "  "; heading != item.Path {
				fmt.Fprintln(&out, palette.Bold(text.Printable(item.Path)))
			}
		}
		if heading = item.Path; item.Target != "" && item.Target != item.Path {
			name += " -> " + item.Target
		}
		if item.Malformed {
			colour = palette.Red
		}
		fmt.Fprintf(&out, "%s%s %s\n", indent, colour(fmt.Sprintf("%-7s", item.Status)), text.Printable(text.MaskTokens(name)))
		for _, reason := range item.reasons {
			fmt.Fprintf(&out, "%s          %s\n", indent, text.Printable(text.MaskTokens(reason)))
		}
	}
	if settings := indentedJSON(p.Offer); settings != "{}" {
		fmt.Fprintf(&out, "\nPermissions are never written, since they would hold in every folder. Add those that you want to ~/%s:\n%s\n",
			antigravity.CLISettings, text.PrintableLines(settings))
	}
	return out.String()
}

// Summary counts the items of each status.
func (p *Plan) Summary() string {
	counts := map[Status]int{}
	for _, item := range p.Items {
		counts[item.Status]++
	}
	summary := fmt.Sprintf("%s: %d moved, %d changed, %d left", text.Count(len(p.Items), "item"), counts[Moved], counts[Changed], counts[Left])
	if n := p.Malformed(); n > 0 {
		summary += fmt.Sprintf(" (%d malformed)", n)
	}
	return summary + "."
}

// String says what the proof showed, in a line for the hook and one for each of the first differences.
func (p *Proof) String() string {
	const most = 5
	line := fmt.Sprintf("same       %s: %s, with a decision on %d", p.Hook, text.Count(p.Calls, "call"), p.Decided)
	if len(p.Differences) > 0 {
		line = fmt.Sprintf("DIFFERENT  %s: %d of %s", p.Hook, len(p.Differences), text.Count(p.Calls, "call"))
	} else if p.Calls == 0 || p.Unproved > p.Calls {
		line = "not proved " + p.Hook
	}
	add := func(format string, args ...any) {
		line += "\n             " + text.Printable(fmt.Sprintf(format, args...))
	}
	for _, d := range p.Differences[:min(len(p.Differences), most)] {
		add("%s: %s before, %s now", d.Call, d.Before, d.After)
	}
	if p.Calls+p.Unproved == 0 {
		add("none of the calls that aglint tries passes its matcher")
	}
	if p.Unheard > 0 {
		add("it objects to %s, which Antigravity cannot pass on to the model at that moment", text.Count(p.Unheard, "call"))
	}
	if p.Unproved > 0 {
		add("%s showed nothing: %s", text.Count(p.Unproved, "call"), p.Cause)
	}
	return line
}
