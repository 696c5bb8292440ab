package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

func (l *lowerer) declaration(c *syntax.DeclClause) *node {
	all, how := op(neutral.Block), neutral.Assign
	if c.Variant.Value == "local" {
		how = neutral.Declare
	}
	options := ""
	for _, a := range c.Args {
		switch {
		case a.Name == nil:
			if a.Value != nil && c.Variant.Value != "export" {
				options += a.Value.Lit()
			}
		case strings.ContainsAny(options, "lui"): // each value is changed as it is assigned
			all.Kids = append(all.Kids, l.assignment(a, how), op(how, neutral.Var(a.Name.Value), op(neutral.Alter, neutral.Var(a.Name.Value))))
		case strings.Contains(options, "n"): // a reference: what is done through it is not followed, so both variables become unknown
			forget := neutral.With(neutral.Eval, neutral.Shell, op(neutral.Concat, l.word(a.Value), neutral.Str("="+neutral.Hole)))
			all.Kids = append(all.Kids, forget, op(how, neutral.Var(a.Name.Value), op(neutral.Unknown)))
		case !a.Naked || how == neutral.Declare:
			all.Kids = append(all.Kids, l.assignment(a, how))
		}
	}
	return all
}

func (l *lowerer) assignment(a *syntax.Assign, how neutral.Op) *node {
	name, value := neutral.Var(a.Name.Value), l.word(a.Value)
	if a.Array != nil {
		value = op(neutral.List)
		for _, item := range a.Array.Elems {
			value.Kids = append(value.Kids, l.words([]*syntax.Word{item.Value})...)
		}
	}
	switch {
	case a.Index != nil:
		value = op(neutral.Block, value, op(neutral.Unknown))
	case a.Append && a.Array != nil:
		value = op(neutral.Add, name, value)
	case a.Append:
		value = op(neutral.Concat, name, value)
	}
	return op(how, name, value)
}

func (l *lowerer) call(c *syntax.CallExpr) *node {
	whole, how := op(neutral.Scope), neutral.Declare
	if len(c.Args) == 0 {
		whole.Op, how = neutral.Block, neutral.Assign
	}
	for _, a := range c.Assigns {
		whole.Kids = append(whole.Kids, l.assignment(a, how))
	}
	switch {
	case len(c.Args) > 0 && (c.Args[0].Lit() == "[" || c.Args[0].Lit() == "test"):
		return l.bracketTest(c)
	case len(c.Args) > 0:
		command := l.at(c, op(neutral.Command, l.words(c.Args)...))
		if len(c.Assigns) == 0 {
			return command
		}
		whole.Kids = append(whole.Kids, command)
	case slices.ContainsFunc(c.Assigns, func(a *syntax.Assign) bool { return hasSubstitution(a.Value) }):
		whole.Kids = append(whole.Kids, op(neutral.Unknown)) // the status is the substitution's
	}
	return whole
}
