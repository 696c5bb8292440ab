package contract

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/sandbox"
)

func lacking(cause, help string) *model.Blocker {
	return &model.Blocker{Kind: model.Lacking, Cause: cause, Help: help}
}

func absent(cause, help string) *model.Blocker {
	return &model.Blocker{Kind: model.Lacking, Cause: cause, Help: help, Absent: true}
}

func hidden(path string) *model.Blocker {
	return lacking("it needs "+text.Quote(path)+", which is outside the sandbox", "keep what a hook needs in the workspace or on PATH")
}

func notInstalled(what string) *model.Blocker {
	return absent(what+" is not installed here", installAdvice)
}

func unsetVariable(name string) *model.Blocker {
	return lacking("it needs the variable "+name, `the sandbox passes on none of your variables; give it a test value in a case's "env"`)
}

const (
	installAdvice = "install it where aglint runs"
	caseAdvice    = "cover it with a case in an *.agtest.yaml file"
	mockAdvice    = caseAdvice + `, whose "mocks" answer for the network`
)

func offline(kind model.BlockerKind) *model.Blocker {
	return &model.Blocker{Kind: kind, Cause: "it needs the network, which the sandbox refuses", Help: mockAdvice}
}

// Blocker returns what the sandbox or this machine put in the way of a command that ran in dir, or nil.
func (v View) Blocker(ctx context.Context, result sandbox.Result, dir string) (*model.Blocker, error) {
	return v.blocker(ctx, result, dir, result.Exit != 0, 0)
}

func (v View) blocker(ctx context.Context, result sandbox.Result, dir string, broken bool, othersCalls int) (*model.Blocker, error) {
	if result.Exceeded != "" && result.Exceeded != sandbox.OutputLimit {
		return lacking("it went over the sandbox's limit on "+string(result.Exceeded), caseAdvice+", which can mock what is heavy"), nil
	}
	complaints := ends(result.Stderr)
	if broken && !strings.HasPrefix(strings.TrimSpace(ends(result.Stdout)), "{") {
		complaints += "\n" + ends(result.Stdout) // where test runners and package managers complain
	}
	if complaints = model.Unwrapped(complaints); strings.TrimSpace(complaints) != "" {
		if found := v.readComplaints(complaints, dir, broken); found != nil {
			return found, nil
		}
	}
	if result.Exit == notFoundExit && len(result.Stderr) == 0 {
		return lacking("a program that it runs was not found here", "install what it needs where aglint runs"), nil
	}
	if result.TriedNetwork {
		return offline(model.Offline), nil
	}
	if result.Exit == model.BlockingExit || strings.Contains(complaints, "\nNameError: ") || strings.Contains(complaints, "\nReferenceError: ") {
		// An empty answer explains neither a script's own verdict nor a name that it never defined.
		return nil, nil
	}
	calls, err := v.Calls(ctx)
	for _, call := range calls[min(othersCalls, len(calls)):] {
		if call.Stubbed && awaitsAnswer(call) {
			return &model.Blocker{Kind: model.Offline, Cause: "it calls " + text.Quote(call.Program) + ", which is only a stub here", Help: "in the sandbox it prints nothing; " + mockAdvice}, nil
		}
	}
	return nil, err
}

// awaitsAnswer reports whether the real program's answer could have mattered to its caller.
func awaitsAnswer(call sandbox.Call) bool {
	has := func(args ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(call.Args, arg) })
	}
	switch {
	case (call.Program == "curl" || call.Program == "wget") && has("/dev/null"):
		return has("-w", "--write-out") && !call.Unheard
	case call.Program == "curl":
		return !call.Unheard || slices.ContainsFunc(call.Args, savesDownload)
	case call.Program == "agentapi":
		return !call.Unheard
	}
	return !text.Among(call.Program, notifiers) // the others can answer in a file
}

// savesDownload reports whether an argument of curl's may be -o or -O, alone or among other letters.
func savesDownload(arg string) bool {
	if long, ok := strings.CutPrefix(arg, "--"); ok {
		return strings.HasPrefix(long, "output") || strings.HasPrefix(long, "remote-name")
	}
	return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, "oO")
}

const (
	notFoundExit = 127
	// notifiers are stubbed programs whose real selves print nothing either.
	notifiers = "notify-send terminal-notifier xdg-open say afplay paplay mail sendmail"
)

// ends returns the start and the end of a stream, where causes are.
func ends(stream []byte) string {
	const each = 8 << 10
	if len(stream) <= 2*each {
		return string(stream)
	}
	return string(stream[:each]) + "\n" + string(stream[len(stream)-each:])
}

// complaintPatterns capture what was missing, in one of their groups.
type complaintPatterns struct{ program, module, variable, network, file, path, drive, repository, runtime *regexp.Regexp }

var complaint = sync.OnceValue(func() complaintPatterns {
	return complaintPatterns{
		program: regexp.MustCompile(`(?m)(?:^|: )([^\s:]+\r?): (?:command )?not found$|env: ['‘]?([^\s:'’]+)['’]?: No such file|` +
			`: ([^\s:]+): bad interpreter|spawn(?:Sync)? (\S+) ENOENT|'([^']+)' is not recognized as (?:an|a name|the name)|` +
			`Can't recognize '([^\s']+)|(Python) was not found; run without|` + // Wine's cmd, and the stub that opens the Store
			`(?s:_execute_child.*?No such file or directory: '([^']+)')|(?i:\b([\w.-]+) is (?:not installed|required but not))`),
		module: regexp.MustCompile(`No module named '?([\w.]+)|The specified module '([^']+)' was not loaded|Cannot find (?:module|package) ['"]([^'"]+)|cannot load such file -- (\S+)|Can't locate (\S+) in @INC`),
		variable: regexp.MustCompile(`(?m)\b([A-Z][A-Z0-9_]+): (?:parameter (?:null or )?not set|unbound variable)|` +
			`(?s:(?:os\.py|frozen os).*KeyError: '([A-Z][A-Z0-9_]+)')|: (?:line )?\d+: ([A-Z][A-Z0-9]*_[A-Z0-9_]+): [^Nnc]|` +
			`\b([A-Z][A-Z0-9]*_[A-Z0-9_]+)\b[^\n]{0,30}(?i:not set|unset|not defined in|missing|required|must be set)|` +
			`(?i:missing|unset|please set|needs)[^\n]{0,30}?\b([A-Z][A-Z0-9]*_[A-Z0-9_]+)\b`),
		network: regexp.MustCompile(`(?i)network is unreachable|name resolution|name or service not known|could not resolve (?:host|proxy)|nodename nor servname|` +
			`connection refused|urlopen error|getaddrinfo|fetch failed|dial tcp|dns error|\b(?:ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH)\b|` +
			`(?s:socket.*(?:operation not permitted|permission denied))|(?:connect|listen|bind) E(?:PERM|ACCES)`),
		file: regexp.MustCompile(`(?im)^.*(?:no such file|permission denied|operation not permitted|read-only file system|directory nonexistent|` +
			`can(?:not|'t) (?:open|cd)|ENOENT|EACCES|EROFS|could not find a part|not found|does not exist).*$`),
		path:       regexp.MustCompile(`[\s'"‘(=]((?:/|\.\.?/|[A-Z]:)(?:[A-Z]:|[^\s'"’:,)])+)`),
		drive:      regexp.MustCompile(`(?:^|/)[A-Z]:.*`),
		repository: regexp.MustCompile(`not a git repository|dubious ownership|does not have any commits|ambiguous argument '(?:HEAD|origin)|bad revision '(?:HEAD|origin)`),
		runtime: regexp.MustCompile(`ERR_UNKNOWN_FILE_EXTENSION|ERR_UNKNOWN_BUILTIN_MODULE|node: bad option|requires (?:go|Python|Node)|Exec format error|` +
			`cannot import name '\w+' from '[\w.]+' \(\S*/lib/python|version .* is not installed|pyenv: .*not found`),
	}
})

// captured returns the group that took part in each match.
func captured(pattern *regexp.Regexp, s string) []string {
	const most = 20
	var found []string
	for _, groups := range pattern.FindAllStringSubmatch(s, most) {
		found = append(found, strings.Join(groups[1:], ""))
	}
	return found
}

// readComplaints looks for a blocker in what a command said. A valid run may mention a missing file or
// variable in passing, so only a missing program or module, or the network, counts there.
func (v View) readComplaints(said, dir string, broken bool) *model.Blocker {
	patterns := complaint()
	for _, program := range captured(patterns.program, said) {
		if found := v.missingProgram(program, dir); found != nil {
			return found
		}
	}
	for _, module := range captured(patterns.module, said) {
		if !strings.HasPrefix(module, ".") && !filepath.IsAbs(module) {
			return notInstalled("the module " + text.Quote(module))
		} else if found := v.missingFile(module, dir); found != nil {
			return found
		}
	}
	switch refused := patterns.network.MatchString(said); {
	case refused && broken:
		return offline(model.Lacking) // the complaint may be what broke the reply
	case refused:
		return offline(model.Offline)
	case broken:
		return v.readFailure(said, dir)
	}
	return nil
}

func (v View) readFailure(said, dir string) *model.Blocker {
	patterns := complaint()
	for _, name := range captured(patterns.variable, said) {
		if isUsersVariable(name) {
			return unsetVariable(name)
		}
	}
	for _, line := range patterns.file.FindAllString(said, 20) {
		if paths := captured(patterns.path, line); len(paths) > 0 {
			if found := v.missingFile(paths[len(paths)-1], dir); found != nil {
				return found
			}
		}
	}
	if match := patterns.runtime.FindString(said); match != "" {
		return lacking("it needs another version of its interpreter", "put that version first on PATH; it says "+text.Quote(match))
	}
	if patterns.repository.MatchString(said) {
		return lacking("it needs a git repository with a history", "run aglint in a full clone")
	}
	return nil
}
