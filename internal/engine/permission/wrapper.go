package permission

import (
	"path"
	"slices"
	"strings"
)

// wrappers are the programs that Antigravity looks past, each with its flags that take a value.
var wrappers = map[string][]string{
	"timeout": {"-s", "--signal", "-k", "--kill-after"},
	"nohup":   nil,
	"nice":    {"-n", "--adjustment"},
	"env":     {"-u", "--unset", "-C", "--chdir"},
}

// unwrapped returns the command that a chain of wrappers runs. It is never empty.
func unwrapped(words []string) []string {
	for {
		valued, isWrapper := wrappers[words[0]]
		if !isWrapper {
			return words
		}
		i := 1
		for ; i < len(words) && (isFlag(words[i]) || words[0] == "env" && strings.Contains(words[i], "=")); i++ {
			if _, splits := splitString(words[i]); splits && words[0] == "env" {
				return words
			} else if slices.Contains(valued, words[i]) {
				i++
			}
		}
		if words[0] == "timeout" {
			i++ // the duration
		}
		if i >= len(words) {
			return words
		}
		words = words[i:]
	}
}

// splitString recognises the flag with which env takes a whole command as one word, and returns what is joined to it.
func splitString(word string) (value string, ok bool) {
	if value, ok = strings.CutPrefix(word, "--split-string"); ok {
		return strings.TrimPrefix(value, "="), true
	}
	return strings.CutPrefix(word, "-S")
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

// innerCommands returns what a command may run, for the programs that Antigravity may or may not look past.
func innerCommands(words []string) (inner [][]string) {
	name := path.Base(words[0])
	for i, word := range words {
		if value, splits := splitString(word); splits && name == "env" {
			return [][]string{unwrapped(strings.Fields("env " + value + " " + strings.Join(words[i+1:], " ")))}
		}
	}
	if _, isWrapper := wrappers[name]; isWrapper && name != words[0] { // such as /usr/bin/env
		return [][]string{unwrapped(append([]string{name}, words[1:]...))}
	} else if !slices.Contains([]string{"sudo", "xargs", "command", "exec", "time"}, name) {
		return nil
	}
	const mostFlags = 32
	for i := 1; i < len(words) && len(inner) < mostFlags; i++ {
		if isFlag(words[i]) {
			continue
		}
		if inner = append(inner, unwrapped(words[i:])); !isFlag(words[i-1]) { // else it may be that flag's value
			break
		}
	}
	return inner
}

// programFlags make a program run another one.
var programFlags = map[string][]string{
	"git":   {"--exec-path", "--upload-pack", "--receive-pack", "--exec", "--config-env"},
	"tar":   {"--to-command", "--use-compress-program", "--checkpoint-action", "-I"},
	"find":  {"-exec", "-execdir", "-ok", "-okdir"},
	"go":    {"-exec", "-toolexec"},
	"rg":    {"--pre"},
	"sort":  {"--compress-program"},
	"rsync": {"-e", "--rsh"},
}

// programFlag returns such a flag of a command, and whether it is one of the two that Antigravity's manual names.
func programFlag(words []string) (flag string, documented bool) {
	if words[0] == "git" && len(words) > 2 && words[1] == "-c" {
		return "git -c", slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "core.pager=") })
	}
	for _, word := range words[1:] {
		if name, _, _ := strings.Cut(word, "="); slices.Contains(programFlags[words[0]], name) {
			return words[0] + " " + name, name == "--to-command"
		}
	}
	return "", false
}
