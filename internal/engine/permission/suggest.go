package permission

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// Prompt is a kind of command that makes Antigravity ask.
type Prompt struct {
	Command string `json:"command"`
	Count   int    `json:"count"`          // of the lines that hold it
	Rule    string `json:"rule,omitempty"` // the narrowest that allows it in all of them
	WhyNot  string `json:"whyNot,omitempty"`
}

// Asked is a command line whose verdict is Asks.
type Asked struct {
	Line string
	By   string // what decided
}

// Prompts groups the commands that make these lines ask, by program and subcommand. The commonest come first.
func (p *Policy) Prompts(lines []Asked) []Prompt {
	groups := map[string]*promptGroup{}
	for i, asked := range lines {
		req := p.requestOf(Call{"run_command", map[string]any{"CommandLine": asked.Line}})
		if req.line.rough {
			req.resources = req.resources[:1]
		}
		for _, res := range req.resources {
			isCause, whyNoRule := p.causes(asked.By, req, res)
			if len(res.part.words) == 0 || !isCause {
				continue
			}
			name := strings.Join(kindOf(res.part.words), " ")
			if groups[name] == nil {
				groups[name] = &promptGroup{lines: map[int]bool{}}
			}
			group := groups[name]
			group.lines[i], group.uses = true, append(group.uses, use{req, res})
			group.whyNoRule = cmp.Or(group.whyNoRule, whyNoRule)
		}
	}
	prompts := make([]Prompt, 0, len(groups))
	for name, group := range groups {
		prompt := Prompt{Command: shown(name), Count: len(group.lines)}
		prompt.Rule, prompt.WhyNot = group.rule(p.System)
		prompts = append(prompts, prompt)
	}
	slices.SortFunc(prompts, func(a, b Prompt) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Command, b.Command)) })
	return prompts
}

// causes reports whether a part of a line is why it asks, and why an allow rule would not change that.
func (p *Policy) causes(by string, req *request, res resource) (isCause bool, whyNoRule string) {
	switch {
	case by == ByPermission:
		return p.bestFor(Ask, req, res).level == certain, "an ask rule beats any allow rule"
	case by == ByHook:
		return true, "a hook asks, whatever is allowed"
	case p.modes()[0].strict:
		return true, "strict mode ignores allow rules"
	}
	return p.bestFor(Allow, req, res).level != certain, ""
}

type promptGroup struct {
	whyNoRule string
	lines     map[int]bool
	uses      []use
}

type use struct {
	req *request
	res resource
}

var (
	plainWord  = regexp.MustCompile(`^[\w./:=@+,-]+$`)
	subcommand = regexp.MustCompile(`^[a-z][a-z0-9:-]*$`)
)

// kindOf returns the program, and the words after it that choose what it does.
func kindOf(words []string) []string {
	n := 1
	if slices.Contains(toolboxes, programName(words[0])) && len(words) > 1 && subcommand.MatchString(words[1]) {
		if n++; words[1] == "run" && len(words) > 2 && subcommand.MatchString(words[2]) {
			n++
		}
	}
	return words[:n]
}

func (g *promptGroup) rule(system System) (rule, whyNot string) {
	if g.whyNoRule != "" {
		return "", g.whyNoRule
	}
	common := g.uses[0].res.part.words
	for _, u := range g.uses {
		words, n := u.res.part.words, 0
		if why := danger(words); why != "" {
			return "", why
		}
		for n < min(len(common), len(words)) && common[n] == words[n] && plainWord.MatchString(words[n]) && text.Mask(words[n]) == words[n] {
			n++
		}
		common = common[:n]
	}
	rule = commandAction + "(" + strings.Join(common, " ") + ")"
	parsed := Parse(rule, Allow, system)
	switch {
	case len(common) == 0 || text.Mask(rule) != rule:
		return "", "it cannot be written as a plain rule"
	case isTooWide(common):
		return "", "a rule for all its uses would allow much more"
	case !slices.ContainsFunc(g.uses, func(u use) bool { return u.req.matchOne(parsed, u.res).level == certain }):
		return "", "a prefix does not apply to the lines that it is in"
	}
	return rule, ""
}

func programName(word string) string {
	name := strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/")))
	return strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd"), "0123456789.")
}

// isTooWide reports whether a rule would cover all that a program of many uses can do.
func isTooWide(words []string) bool {
	kind := kindOf(words)
	return slices.Contains(toolboxes, programName(words[0])) && (len(kind) == 1 && !slices.Equal(words[1:], []string{"--version"}) ||
		len(kind) == len(words) && (kind[len(kind)-1] == "run" || slices.Contains(nestedToolboxes, programName(words[0]))))
}

// danger says why no rule should be suggested for a command, or returns "".
func danger(words []string) string {
	name := programName(words[0])
	verb, _, _ := strings.Cut(name, "-") // of a PowerShell command
	isToolbox := slices.Contains(toolboxes, name)
	has := func(list []string) bool {
		return slices.ContainsFunc(words[1:], func(word string) bool { return slices.Contains(list, word) })
	}
	switch {
	case name == "" || slices.Contains(runners, name) || verb == "invoke" || verb == "start", isToolbox && has([]string{"exec", "dlx", "x", "eval", "config"}),
		isToolbox && has([]string{"run"}) && !slices.Contains([]string{"npm", "pnpm", "yarn"}, name):
		return "it can run any code"
	case slices.Contains(destroyers, name) || strings.HasPrefix(name, "mkfs") || slices.Contains(cmdletVerbs, verb),
		isToolbox && has(destructiveVerbs), has(destructiveFlags):
		return "it can destroy or publish work"
	}
	return ""
}

var (
	// runners are shells, interpreters, and programs whose job is to run others.
	runners = strings.Fields(`sh bash zsh dash ksh csh tcsh ash fish nu busybox cmd powershell pwsh wsl eval exec source command builtin
		python pythonw py pypy ipython node nodejs deno bun tsx ts-node ruby irb perl php lua luajit java jshell groovy scala kotlin rscript r julia
		osascript tclsh expect awk gawk sed npx bunx pnpx uvx pipx sudo doas su env xargs parallel watch nohup timeout nice time find ssh
		psql mysql sqlite mongosh redis-cli iex curl wget`)
	destroyers = strings.Fields(`rm rmdir unlink shred truncate dd mv cp ln tee rsync scp chmod chown chgrp kill pkill killall taskkill shutdown reboot
		halt fdisk parted wipefs mount umount crontab systemctl launchctl dropdb del erase rd ri move copy format reg`)
	cmdletVerbs      = strings.Fields(`remove stop restart move copy rename set add new clear out`)
	destructiveVerbs = strings.Fields(`push reset clean checkout restore rebase branch stash tag rm rmi remove delete destroy drop prune purge kill
		down uninstall publish unpublish deploy release apply merge`)
	destructiveFlags = strings.Fields(`--force --hard --delete -delete -rf -fr`)

	// toolboxes do many things, which a subcommand chooses among; nestedToolboxes need a second one.
	nestedToolboxes = strings.Fields(`gh aws gcloud az`)
	toolboxes       = append(strings.Fields(`git npm pnpm yarn go cargo dotnet pip uv poetry conda gem bundle composer make just gradle gradlew mvn
		flutter dart swift docker podman docker-compose kubectl helm terraform tofu pulumi firebase vercel fly brew apt apt-get`), nestedToolboxes...)
)
