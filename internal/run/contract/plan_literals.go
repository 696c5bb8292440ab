package contract

import (
	"path"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Limits on the trials that are built from literals. Those that do not fit still go in a batch.
const (
	mostForFirstTool  = 36
	mostForOtherTool  = 8
	mostForOtherTools = 36 // together
	batchSize         = 8
	mostBatches       = 6
)

// fromLiterals returns trials that carry the script's own strings, so that its own branches are reached.
func (p planner) fromLiterals() (trials []trial) {
	if p.harmless {
		return nil
	} else if !p.Event.Grouped {
		return p.turnLiterals()
	}
	tools, literals := kinds(p.tools()), p.sources.literals()
	if len(tools) == 0 {
		return nil
	}
	trials = p.carrying(tools[0], literals, mostForFirstTool)
	others := slices.DeleteFunc(tools[1:], func(tool *antigravity.Tool) bool {
		return !isGuarded(tool) && p.takesAnyTool() && p.sources.mention(tool.Name) == ""
	})
	for _, tool := range others {
		trials = append(trials, spread(p.carrying(tool, literals, mostForOtherTool), mostForOtherTools/len(others))...)
	}
	return trials
}

// isGuarded reports whether a tool is one that guards are usually about.
func isGuarded(tool *antigravity.Tool) bool {
	return tool.Family != 0 && tool.Family != antigravity.Subagents
}

// spread picks n trials at even steps, so that each argument keeps some.
func spread(trials []trial, n int) []trial {
	if len(trials) <= n {
		return trials
	}
	picked := make([]trial, n)
	for i := range picked {
		picked[i] = trials[i*len(trials)/n]
	}
	return picked
}

// turnLiterals puts the literals where a hook without a tool call can find them: in the prompt and the transcript.
func (p planner) turnLiterals() (trials []trial) {
	literals := p.sources.literals()
	if p.sends("lastUserInput") {
		most := 2 // a script can also search the whole payload
		if p.sources.mention("lastUserInput") != "" || p.sources.adapted && p.Event == antigravity.PreInvocation {
			most = mostForFirstTool / 2
		}
		for _, prompt := range append(best(literals, most, nil), batches(literals, " ")...) {
			trials = append(trials, trial{Input: p.input(Call{}, map[string]any{"lastUserInput": prompt})})
		}
	}
	if commands := best(literals, mostForOtherTool, nil); len(commands) > 0 && p.Event != antigravity.SessionStart && p.sources.mention("transcriptPath") != "" {
		t := trial{Input: p.input(Call{}, nil)}
		t.Ran = commands
		trials = append(trials, t)
	}
	return trials
}

func (p planner) carrying(tool *antigravity.Tool, literals []literal, most int) (trials []trial) {
	add := func(role antigravity.ArgRole, values []string, convert func(string) string) {
		for _, value := range values {
			trials = append(trials, p.baited(tool, role, convert(value)))
		}
	}
	asIs, isWord := func(s string) string { return s }, func(s string) bool { return !strings.ContainsAny(s, " |<>;&()*?:") }
	for _, arg := range tool.Args {
		switch {
		case arg.Role == antigravity.PathArg:
			before := len(trials)
			add(arg.Role, best(literals, most, isWord), func(s string) string { return p.asPath(tool, s) })
			for _, t := range trials[before:] {
				if p.makesNewFile(tool) {
					t.Args["Overwrite"] = false
				}
			}
			trials = append(trials, p.withContent(tool, trials[before:], literals)...)
		case arg.Role == antigravity.URLArg:
			add(arg.Role, best(literals, most, func(s string) bool { return !strings.Contains(s, " ") }), asURL)
		case arg.Role == antigravity.CommandArg:
			add(arg.Role, best(literals, most, nil), asCommand)
			for _, batch := range batches(literals, " ") {
				trials = append(trials, trial{Input: p.baited(tool, arg.Role, batch).Input, bait: arg.Role, joined: true})
			}
		case arg.Role == antigravity.ContentArg && most == mostForOtherTool:
			add(arg.Role, batches(literals, "\n"), asIs)
		case arg.Role != 0 && arg.Role != antigravity.OldTextArg:
			add(arg.Role, append(best(literals, most/3, nil), batches(literals, "\n")...), asIs)
		case arg.Name == "ToolName" || arg.Name == "Action":
			for _, word := range best(literals, most, isWord) {
				trials = append(trials, trial{Input: p.input(Call{tool.Name, map[string]any{arg.Name: word}}, nil), guessed: true})
			}
			trials = append(trials, p.mcpPairs(tool, best(literals, 4, isWord))...)
		}
	}
	return trials
}

// withContent repeats a few calls with literals in the text too, for a branch that tests both the path and the text.
func (p planner) withContent(tool *antigravity.Tool, calls []trial, literals []literal) (trials []trial) {
	const most = 3
	if !tool.ChangesFiles() || p.Event != antigravity.PreToolUse {
		return nil
	}
	content := map[string]any{tool.Arg(antigravity.ContentArg): strings.Join(best(literals, batchSize, nil), "\n")}
	for _, t := range calls[:min(len(calls), most)] {
		trials = append(trials, trial{Input: p.input(Call{t.Tool, merged(t.Args, content)}, nil)})
	}
	return trials
}

// mcpPairs tries words as the server's name too, since a guard usually tests both.
func (p planner) mcpPairs(tool *antigravity.Tool, words []string) (trials []trial) {
	for _, server := range words {
		for _, name := range words {
			if tool.Name == "call_mcp_tool" {
				trials = append(trials, trial{Input: p.input(Call{tool.Name, map[string]any{"ServerName": server, "ToolName": name}}, nil), guessed: true})
			}
		}
	}
	return trials
}

func (p planner) makesNewFile(tool *antigravity.Tool) bool {
	return tool.Family == antigravity.Writes && p.Event == antigravity.PreToolUse
}

// asPath makes a path that holds s. A file that must exist goes in a folder of ours, lest it stand in for one of the script's own.
func (p planner) asPath(tool *antigravity.Tool, s string) string {
	if rest, inHome := strings.CutPrefix(s, "~/"); inHome {
		return "${home}/" + rest
	}
	name := strings.TrimPrefix(path.Clean("/"+s), "/")
	if top, _, _ := strings.Cut(name, "/"); p.makesNewFile(tool) && s[0] == '/' && text.Among(top, "etc usr var bin root") {
		if name == top {
			name += "/example"
		}
		return "/" + name
	}
	switch isFolder := strings.HasSuffix(s, "/") || !strings.Contains(path.Base(name), ".") && name == strings.ToLower(name); {
	case isFolder:
		return "${workspace}/" + name + "/example.txt"
	case path.Ext(name) == name && !strings.HasPrefix(name, ".env") && !strings.HasPrefix(name, ".git") && len(name) <= len(".proto"):
		return "${workspace}/src/example" + name
	case p.makesNewFile(tool):
		return "${workspace}/" + name
	}
	return "${workspace}/src/" + name
}

// asCommand completes a literal such as "sudo ", which expects more.
func asCommand(s string) string {
	if strings.HasSuffix(s, " ") {
		return s + "example"
	}
	return s
}

func asURL(s string) string {
	if strings.Contains(s, "://") {
		return s
	}
	return "https://" + strings.Trim(s, "./") + "/"
}

// best returns the texts of the likeliest literals that fit.
func best(literals []literal, most int, fits func(string) bool) (texts []string) {
	ranked := slices.Clone(literals)
	slices.SortStableFunc(ranked, func(a, b literal) int { return b.rank - a.rank })
	for _, l := range ranked {
		if l.rank > 0 && len(texts) < most && (fits == nil || fits(l.text)) {
			texts = append(texts, l.text)
		}
	}
	return texts
}

// batches joins neighbouring literals, for branches that need several and for those that best left out.
func batches(literals []literal, separator string) (joined []string) {
	var texts []string
	for _, l := range literals {
		if l.rank > 0 {
			texts = append(texts, l.text)
		}
	}
	if len(texts) < 2 && separator == " " {
		return nil
	}
	texts = texts[:min(len(texts), 4*batchSize*mostBatches)]
	for batch := range slices.Chunk(texts, max(batchSize, (len(texts)+mostBatches-1)/mostBatches)) {
		joined = append(joined, strings.Join(batch, separator))
	}
	return joined
}
