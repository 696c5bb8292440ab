package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/python"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// mostSteps bounds the work on one file, where a few lines can name a list of a billion rules.
const mostSteps = 200_000

// analyzer builds the model of one file.
type analyzer struct {
	*names
	src   string
	out   *model.Policies
	steps int

	built     map[*python.Node]*builtCall
	targets   map[text.Span]*model.PolicyTarget
	faulted   map[text.Span]bool
	inspected map[callback]bool
	included  map[*python.Node]bool // expressions that are part of a list
	tame      map[*variable]bool
	returned  map[*python.Node][]*python.Node
}

func analyze(src string, root *python.Node) *model.Policies {
	a := &analyzer{
		names: resolveNames(root), src: src,
		built: map[*python.Node]*builtCall{}, targets: map[text.Span]*model.PolicyTarget{}, faulted: map[text.Span]bool{},
		inspected: map[callback]bool{}, included: map[*python.Node]bool{}, tame: map[*variable]bool{}, returned: map[*python.Node][]*python.Node{},
	}
	a.out = &model.Policies{Names: a.defined}
	for n := range root.Walk() {
		if n.Is("Call") {
			a.readCall(n)
		}
	}
	for n := range root.Walk() {
		a.readUse(n)
	}
	a.readLooseLists(root)
	return a.out
}

// spend reports whether there is still time for so many steps.
func (a *analyzer) spend(steps int) bool {
	a.steps += steps
	return a.steps <= mostSteps
}

// fault adds to one of the model's lists, once for each place.
func (a *analyzer) fault(to *[]model.PolicyFault, span text.Span, message, help string, repair *tree.Repair) {
	if !a.faulted[span] {
		a.faulted[span] = true
		*to = append(*to, model.PolicyFault{Message: model.Message{Span: span, Text: message, Help: help}, Repair: repair})
	}
}

func (a *analyzer) badCall(span text.Span, message, help string) {
	a.fault(&a.out.BadCalls, span, message, help, nil)
}

func rename(span text.Span, to string) *tree.Repair {
	return &tree.Repair{Title: "Change to " + text.Quote(to), Edits: []text.Edit{{Span: span, New: to}}}
}

// literal returns the string that an expression stands for.
func (a *analyzer) literal(n *python.Node) (model.Literal, bool) {
	if n = a.value(n); !n.Is("str") {
		return model.Literal{}, false
	}
	written := n.Span.In(a.src)
	unprefixed := strings.TrimLeft(written, "rRuU")
	if len(unprefixed) == len(n.Text)+2 && unprefixed[1:len(unprefixed)-1] == n.Text {
		return model.Literal{Value: n.Text, Span: text.Span{Start: n.Span.End - 1 - len(n.Text), End: n.Span.End - 1}, Verbatim: true}, true
	}
	return model.Literal{Value: n.Text, Span: n.Span}, true
}

// target returns the tool that a string or a member of BuiltinTools names, or nil.
func (a *analyzer) target(n *python.Node) *model.PolicyTarget {
	t := &model.PolicyTarget{}
	if n = a.value(n); n.Is("Attribute") && n.Text == "value" {
		n = a.value(n.Get("value"))
	}
	var ok bool
	if n.Is("Attribute") && a.sdkName(n.Get("value")) == "BuiltinTools" {
		t.Literal, t.IsMember = model.Literal{Value: n.Text, Span: n.NameSpan(a.src), Verbatim: true}, true
		if tool := antigravity.SDKToolOfMember(n.Text); tool != nil {
			t.Value = tool.Name
		}
	} else if t.Literal, ok = a.literal(n); !ok {
		return nil
	}
	return t
}

// note lists a target among those that the file's rules name.
func (a *analyzer) note(t *model.PolicyTarget, decision model.PolicyDecision) {
	if a.targets[t.Span] == nil {
		a.targets[t.Span], a.out.Targets = t, append(a.out.Targets, t)
	}
	if decision == model.PolicyDeny {
		a.targets[t.Span].Denied = true
	}
}

// loopItems returns what a loop's variable runs over, where that is written out.
func (a *analyzer) loopItems(n *python.Node) []*python.Node {
	if n = a.value(n); !n.Is("Name") {
		return nil
	}
	for around := n.Parent; around != nil && a.spend(1); around = around.Parent {
		loops := []*python.Node{around}
		if around.Is("ListComp", "GeneratorExp") {
			loops = around.All("generators")
		}
		for _, loop := range loops {
			if !loop.Is("For", "comprehension") || !loop.Get("target").Is("Name") || a.of[loop.Get("target")] != a.of[n] {
				continue
			}
			if items := a.value(loop.Get("iter")); items.Is("List", "Tuple", "Set") && a.spend(len(items.Children)) {
				return items.Children
			}
			return nil
		}
	}
	return nil
}

func (a *analyzer) folders(n *python.Node) model.Folders {
	if a.value(n).IsAbsent() {
		return model.Folders{}
	}
	folders, items := model.Folders{Span: n.Span}, a.value(n)
	if !items.IsSequence() || !a.spend(len(items.Children)) {
		return folders
	}
	var paths []string
	for _, item := range items.Children {
		s, ok := a.literal(item)
		if !ok {
			return folders
		}
		paths = append(paths, path.Clean(s.Value))
	}
	slices.Sort(paths)
	folders.Paths = slices.Compact(paths)
	return folders
}
