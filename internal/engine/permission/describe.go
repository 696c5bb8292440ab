package permission

import (
	"path"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Describe says in English what the rule matches, and in further sentences what it does not.
// code marks a piece of the user's text.
func (r *Rule) Describe(code func(string) string) (does string, limits []string) {
	piece, _ := r.InvalidRegex()
	switch {
	case r.Dropped():
		return "Antigravity drops this rule, so it matches nothing.", []string{"A rule is a known action and, with no space between them, a target in brackets."}
	case r.Action.ReplacedBy != "":
		return "Matches nothing, except on business and enterprise accounts.", []string{"Use " + code(r.Action.ReplacedBy) + "."}
	case piece != "":
		return "Matches nothing, since " + code(piece) + " is not a valid regular expression.", nil
	case r.Target == "":
		return "Has no target, and it is not known what that covers.", nil
	}
	if fault := r.Fault(); fault != nil {
		return code(r.Target) + " " + fault.What + ".", []string{strings.ToUpper(fault.Help[:1]) + fault.Help[1:] + "."}
	}
	describe := map[antigravity.PermissionTarget]func(func(string) string) (string, []string){
		antigravity.CommandTarget: r.describeCommand, antigravity.FileTarget: r.describeFile, antigravity.HostTarget: r.describeSite, antigravity.ToolTarget: r.describeTool,
	}
	what, limits := describe[r.Action.Target](code)
	verb := map[string]string{Deny: "Refuses ", Ask: "Asks before ", Allow: "Allows "}[r.List]
	return verb + what + ".", limits
}

func (r *Rule) describeCommand(code func(string) string) (string, []string) {
	switch p := r.pattern; {
	case r.CoversAll():
		return "every command", nil
	case p != nil && p.tooLong:
		return "what the pattern matches", []string{"It is too long for aglint to try, so verdicts that rest on it are unknown."}
	case p != nil && r.system.Windows:
		return "a line that matches " + code(p.source) + " from start to end", nil
	case p != nil && !p.byWord:
		return "a line that matches " + code(p.source) + " from start to end",
			[]string{"With a space inside a group, that is only known to work on Windows and where prefix matching is off, as with " + code("$(...)") + "."}
	case p != nil:
		var pieces []string
		for _, piece := range p.pieces {
			pieces = append(pieces, code(piece))
		}
		return "a command whose first words match, one each and in order, " + text.List(pieces, "and"),
			append([]string{"It is no search: each piece must match one whole word."}, r.chainLimits(code)...)
	}
	commands := r.commands()
	if r.system.Windows || len(commands) != 1 {
		return "only the line " + code(r.Target) + ", exactly", []string{"It does not match the same line with more arguments."}
	}
	words := commands[0]
	misses := []string{code(r.Target + "x")}
	if len(words) > 1 {
		misses = append(misses, code(words[0]+" -v "+strings.Join(words[1:], " ")))
	}
	if !strings.Contains(words[0], "/") {
		misses = append(misses, code("/usr/bin/"+r.Target))
	}
	misses = append(misses, code("sh -c '"+r.Target+"'"))
	return "a command that starts with the words " + code(r.Target) + ", with any arguments after them",
		append([]string{"It does not match " + text.List(misses, "or") + "."}, r.chainLimits(code)...)
}

func (r *Rule) chainLimits(code func(string) string) []string {
	if r.List != Allow {
		return []string{"One such command is enough, anywhere in a chain or a pipeline."}
	}
	return []string{"In a chain or a pipeline, every command needs a rule.", "It does not allow a line with " + code("$(...)") + ", " + code("{a,b}") + " or " + code("2>&1") + "."}
}

func (r *Rule) describeFile(code func(string) string) (string, []string) {
	doing, limits := "reading and writing ", []string{"It does not bind shell commands, except through Antigravity's sandbox."}
	switch {
	case !r.governs(writeAction):
		doing, limits = "reading ", append(limits, "It has no say in writing.")
	case !r.governs(readAction):
		doing, limits = "writing ", append(limits, "It has no say in reading.")
	}
	if r.CoversAll() {
		return doing + "any file", limits
	}
	what := code(r.Target)
	if !path.IsAbs(r.system.slashed(r.Target)) {
		what += " in the workspace"
	}
	if name := strings.TrimRight(r.Target, `/\`); strings.Trim(name, ".") != "" {
		limits = append([]string{"It does not match " + code(name+"2") + "."}, limits...)
	}
	return doing + what + " and all that is beneath it", limits
}

func (r *Rule) describeSite(code func(string) string) (string, []string) {
	doing, limits := "using the browser on ", []string(nil)
	switch r.Name {
	case urlAction:
		doing, limits = "fetching pages from ", []string{"It has no say in " + code("search_web") + " or in what the browser clicks."}
	case "download_url":
		doing = "downloading from "
	}
	if r.CoversAll() {
		return doing + "any site", limits
	}
	name, _, _ := splitSite(r.Target)
	return doing + code(r.Target) + " and its subdomains, whatever the path", append([]string{"It does not match " + code("my"+name) + "."}, limits...)
}

func (r *Rule) describeTool(code func(string) string) (string, []string) {
	if r.CoversAll() {
		return "every tool of every MCP server", nil
	}
	server, tool, _ := strings.Cut(r.Target, "/")
	limits := []string{"It does not match a plugin's server of that name, which is " + code("<plugin>_"+server) + "."}
	if tool == "*" {
		return "every tool of the MCP server " + code(server), limits
	}
	return "the tool " + code(tool) + " of the MCP server " + code(server), limits
}
