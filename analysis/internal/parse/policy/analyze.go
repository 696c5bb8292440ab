package policy

import (
	"path"
	"slices"
	"strings"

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

	built     map[*node]*builtCall
	targets   map[text.Span]*model.PolicyTarget
	faulted   map[text.Span]bool
	inspected map[callback]bool
	included  map[*node]bool // expressions that are part of a list
	tame      map[*variable]bool
	returned  map[*node][]*node
}

func analyze(src string, root *node) *model.Policies {
	a := &analyzer{
		names: resolveNames(root), src: src,
		built: map[*node]*builtCall{}, targets: map[text.Span]*model.PolicyTarget{}, faulted: map[text.Span]bool{},
		inspected: map[callback]bool{}, included: map[*node]bool{}, tame: map[*variable]bool{}, returned: map[*node][]*node{},
	}
	a.out = &model.Policies{Names: a.defined}
	for n := range root.walk() {
		if n.is("Call") {
			a.readCall(n)
		}
	}
	for n := range root.walk() {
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
func (a *analyzer) literal(n *node) (model.Literal, bool) {
	if n = a.value(n); !n.is("str") {
		return model.Literal{}, false
	}
	written := n.span.In(a.src)
	unprefixed := strings.TrimLeft(written, "rRuU")
	if len(unprefixed) == len(n.text)+2 && unprefixed[1:len(unprefixed)-1] == n.text {
		return model.Literal{Value: n.text, Span: text.Span{Start: n.span.End - 1 - len(n.text), End: n.span.End - 1}, Verbatim: true}, true
	}
	return model.Literal{Value: n.text, Span: n.span}, true
}

// target returns the tool that a string or a member of BuiltinTools names, or nil.
func (a *analyzer) target(n *node) *model.PolicyTarget {
	t := &model.PolicyTarget{}
	if n = a.value(n); n.is("Attribute") && n.text == "value" {
		n = a.value(n.get("value"))
	}
	var ok bool
	if n.is("Attribute") && a.sdkName(n.get("value")) == "BuiltinTools" {
		t.Literal, t.IsMember = model.Literal{Value: n.text, Span: n.nameSpan(a.src), Verbatim: true}, true
		if tool := antigravity.SDKToolOfMember(n.text); tool != nil {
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
func (a *analyzer) loopItems(n *node) []*node {
	if n = a.value(n); !n.is("Name") {
		return nil
	}
	for around := n.parent; around != nil && a.spend(1); around = around.parent {
		loops := []*node{around}
		if around.is("ListComp", "GeneratorExp") {
			loops = around.all("generators")
		}
		for _, loop := range loops {
			if !loop.is("For", "comprehension") || !loop.get("target").is("Name") || a.of[loop.get("target")] != a.of[n] {
				continue
			}
			if items := a.value(loop.get("iter")); items.is("List", "Tuple", "Set") && a.spend(len(items.children)) {
				return items.children
			}
			return nil
		}
	}
	return nil
}

func (a *analyzer) folders(n *node) model.Folders {
	if a.value(n).isAbsent() {
		return model.Folders{}
	}
	folders, items := model.Folders{Span: n.span}, a.value(n)
	if !items.isSequence() || !a.spend(len(items.children)) {
		return folders
	}
	var paths []string
	for _, item := range items.children {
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
