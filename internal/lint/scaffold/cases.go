package scaffold

import (
	"errors"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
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
