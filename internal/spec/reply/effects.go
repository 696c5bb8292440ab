package reply

import (
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// checkEffects finds fields of a valid reply that change nothing. Both are users' reports.
func (d *decoder) checkEffects(root *tree.Node) {
	if call := member(root, d.contract.Reply, "overwrite"); call.Get("args").Is(tree.Object) || call.Get("toolCall").Is(tree.Object) {
		d.add(Fault{
			Kind: Ineffective, Key: "overwrite", Fact: `puts a whole tool call in "overwrite"`,
			Consequence: tree.Consequence{Level: tree.Warning, Text: "the arguments stay as they were"},
			Help:        `give only the arguments to replace, as in {"overwrite": {"CommandLine": "..."}}`,
		})
	}
	overrides := len(member(root, d.contract.Reply, "permissionOverrides").Elements()) > 0
	if d.NamesGrants = overrides && d.Decision == antigravity.DenyUnlessPrior; overrides && !d.NamesGrants {
		d.add(Fault{
			Kind: Ineffective, Key: "permissionOverrides", Fact: `replies with "permissionOverrides", which grants nothing`,
			Consequence: tree.Consequence{Level: tree.Note},
			Help:        `to spare the user the prompt, answer "auto_approve", or add an allow rule to the permissions`,
		})
	}
}
