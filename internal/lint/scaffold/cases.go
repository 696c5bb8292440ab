package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Case is a hook case, as a case file has it.
type Case struct {
	Name    string    `yaml:"name"`
	Event   string    `yaml:"event"`
	Hook    string    `yaml:"hook,omitempty"`
	Tool    string    `yaml:"tool,omitempty"`
	Args    OneLine   `yaml:"args,omitempty"`
	Each    []OneLine `yaml:"each,omitempty"`
	Payload OneLine   `yaml:"payload,omitempty"`
	Expect  OneLine   `yaml:"expect"`
}

// OneLine is a map that is written as {key: value}.
type OneLine map[string]any

// MarshalYAML implements yaml.Marshaler.
func (m OneLine) MarshalYAML() (any, error) {
	var node yaml.Node
	err := node.Encode(map[string]any(m))
	node.Style = yaml.FlowStyle
	return &node, err
}

// CaseFile returns the text of a case file.
func CaseFile(cases ...Case) (string, error) {
	var items []string
	for _, c := range cases {
		item, err := c.item("  ")
		if err != nil {
			return "", err
		}
		items = append(items, item+"\n")
	}
	return "version: 1\ncases:\n" + strings.Join(items, "\n"), nil
}

// item writes the case as an element of a list whose dashes have this indent.
func (c Case) item(indent string) (string, error) {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode([]Case{c})
	return indented(strings.TrimSuffix(out.String(), "\n"), indent), err
}

// AddCase returns the edit that adds a case to a valid case file. It fails unless the cases are a list with dashes.
func AddCase(f *model.File, c Case) (text.Edit, error) {
	list := f.Tree().Get("cases")
	if len(list.Elements()) == 0 || list.Style != tree.Plain {
		return text.Edit{}, errors.New("its cases are not a list with dashes")
	}
	item, err := c.item(text.Indent(f.Text, list.Span.Start))
	end := len(strings.TrimRight(f.Text, "\r\n"))
	if members := f.Tree().Items; members[len(members)-1] != list {
		end = len(strings.TrimRight(f.Text[:members[list.Index()+1].Whole().Start], " \r\n"))
	}
	return text.Insert(end, strings.ReplaceAll("\n\n"+item, "\n", text.Newline(f.Text))), err
}

// CaseOf returns the case that expects a probe's answer again.
func CaseOf(h *model.Handler, probe *model.Probe) Case {
	c := Case{Event: h.Event.Name, Hook: h.Hook.Name, Tool: probe.Sent.Tool, Args: probe.Sent.Args, Payload: probe.Sent.Payload}
	outcome := "runs"
	switch c.Expect = (OneLine{"decision": probe.Reply.Decision}); {
	case h.Event != antigravity.PreToolUse && h.Event != antigravity.Stop:
		c.Expect = OneLine{"exit": 0}
	case probe.Reply.Decision == antigravity.NoDecision:
		outcome = "has no opinion"
	default:
		outcome = "answers " + probe.Reply.Decision
	}
	c.Name = fmt.Sprintf("%s %s on %s", h.Hook.Name, outcome, cmp.Or(c.Tool, c.Event))
	if len(c.Payload) > 0 {
		c.Name = fmt.Sprintf("%s %s on %s", h.Hook.Name, outcome, probe.Input)
	}
	return c
}

// CasesOf returns a case for the first few probes of each tool and decision. complete is false if a probe had no valid answer.
func CasesOf(h *model.Handler, probes []*model.Probe) (cases []Case, complete bool) {
	const most = 6 // a person must be able to read them all
	// What is made up to fit a secret scanner's pattern would set that scanner off from the case file.
	keyLike := regexp.MustCompile(`[A-Za-z0-9]{20}`)
	complete, counts := len(probes) > 0, map[string]int{}
	for _, probe := range probes {
		if probe.Broken() != "" || probe.BlockedBy != nil {
			complete = false
			continue
		}
		c := CaseOf(h, probe)
		input, outcome := fmt.Sprint(c.Args, c.Payload), fmt.Sprint(c.Tool, c.Expect)
		if len(c.Payload) > 0 && counts[outcome] > 0 {
			continue // another payload is worth a case only if it changes the answer
		}
		// Probes take words from the script, and a case file is committed.
		if probe.Sent.Complete && counts[outcome] < most && text.Printable(text.Mask(input)) == input && !keyLike.MatchString(input) {
			counts[outcome]++
			cases = append(cases, c)
		}
	}
	return cases, complete
}

// Grouped makes one case, with a list under "each", of those that differ only in their arguments.
func Grouped(cases []Case) (groups []Case) {
	for _, c := range cases {
		i := slices.IndexFunc(groups, func(g Case) bool { return g.Name == c.Name && g.Event == c.Event })
		if i < 0 {
			i, groups = len(groups), append(groups, c)
		}
		g := &groups[i]
		if g.Args = nil; len(c.Args) > 0 && !slices.ContainsFunc(g.Each, func(args OneLine) bool { return reflect.DeepEqual(args, c.Args) }) {
			g.Each = append(g.Each, c.Args)
		}
	}
	return groups
}
