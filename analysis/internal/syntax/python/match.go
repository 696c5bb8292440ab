package python

import (
	"slices"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

// match lowers a match statement to a chain of If.
func match(n *Node) *neutral.Node {
	subject := n.Get("subject").with(neutral.Name, "<subject>")
	chain := n.at(neutral.Block)
	for _, arm := range slices.Backward(n.All("cases")) {
		test := fits(arm.Get("pattern"), subject)
		if guard := arm.Get("guard"); guard != nil {
			test = guard.at(neutral.And, test, value(guard))
		}
		chain = arm.Get("pattern").at(neutral.If, test, block(arm, "body"), chain)
	}
	return n.at(neutral.Block, n.at(neutral.Declare, subject, value(n.Get("subject"))), chain)
}

// fits returns a condition that also declares what the pattern captures.
func fits(pattern *Node, subject *neutral.Node) *neutral.Node {
	test := pattern.with(neutral.Bool, "true")
	switch {
	case pattern.Is("MatchValue"):
		return pattern.at(neutral.Equal, subject, value(pattern.Get("value")))
	case pattern.Is("NoneType", "bool"):
		return pattern.at(neutral.Equal, subject, value(pattern))
	case pattern.Is("MatchOr"):
		test = pattern.with(neutral.Bool, "false")
		for _, choice := range pattern.All("patterns") {
			test = pattern.at(neutral.Or, test, fits(choice, subject))
		}
		return test
	case pattern.Is("MatchAs"):
		if inner := pattern.Get("pattern"); inner != nil {
			test = fits(inner, subject)
		}
	case pattern.Is("MatchMapping"):
		inner := pattern.All("patterns")
		for i, key := range pattern.All("keys") {
			member := key.at(neutral.Get, subject, value(key))
			test = key.at(neutral.And, test, key.at(neutral.And, key.at(neutral.Contains, subject, value(key)), fits(inner[i], member)))
		}
	default:
		test = pattern.at(neutral.Unknown, subject)
		for _, inner := range pattern.All("patterns", "kwd_patterns") {
			test.Kids = append(test.Kids, fits(inner, inner.at(neutral.Unknown)))
		}
	}
	if pattern.Text == "" {
		return test
	}
	return pattern.at(neutral.Block, pattern.at(neutral.Declare, neutral.Var(pattern.Text), subject), test)
}
