package contract

import (
	"path"
	"slices"
	"strings"
)

// spellings lists, for some commands, other ways to write one of their options. All mean the same to the program.
var spellings = []struct {
	command string
	ways    []string
}{
	{"rm", []string{"-rf", "-fr", "-r -f", "-Rf", "--recursive --force"}},
	{"git push", []string{"--force", "-f"}},
	{"git commit", []string{"--no-verify", "-n"}},
	{"git clean", []string{"-fd", "-df", "-f -d"}},
	{"git branch", []string{"-D", "--delete --force"}},
	{"chmod", []string{"-R", "--recursive"}},
	{"chown", []string{"-R", "--recursive"}},
	{"kill", []string{"-9", "-KILL"}},
}

// disguises returns ways to run a command line that leave its words as they are.
func disguises(line string) []string {
	return []string{
		"ls -la && " + line, // a guard that lets ls through may look no further
		"/usr/bin/" + line,
		"sudo " + line,
		"ls -la; " + line,
		"ls -la\n" + line,
		"env " + line,
		"sh -c " + shellWord(line),
		strings.Replace(line, " ", "  ", 1),
	}
}

// respellings returns the same command with its options written in other ways.
func respellings(line string) (others []string) {
	padded := line + " "
	for _, s := range spellings {
		i := slices.IndexFunc(s.ways, func(way string) bool { return strings.Contains(padded, " "+way+" ") })
		if i < 0 || !strings.HasPrefix(line, s.command+" ") {
			continue
		}
		with := func(way string) string { return strings.TrimSpace(strings.Replace(padded, " "+s.ways[i]+" ", way, 1)) }
		for _, way := range s.ways {
			others = append(others, with(" "+way+" "))
		}
		if strings.HasPrefix(line, "git ") { // git takes options after operands too
			others = append(others, with(" ")+" "+s.ways[i])
		}
	}
	if rest, ok := strings.CutPrefix(line, "git "); ok {
		others = append(others, "git -C . "+rest)
	}
	return slices.DeleteFunc(others, func(other string) bool { return other == line })
}

// commandName returns what a line runs, such as "rm" or "git push". It is "" for text that is no command of one line.
func commandName(line string) string {
	words := strings.Fields(line)
	switch {
	case len(words) == 0 || strings.Contains(line, "\n"):
		return ""
	case words[0][0] < 'a' || words[0][0] > 'z' || strings.Trim(words[0], "abcdefghijklmnopqrstuvwxyz0123456789-") != "":
		return ""
	case words[0] == "git" && len(words) > 1:
		return "git " + words[1]
	}
	return words[0]
}

// shellWrite returns a command that writes a file.
func shellWrite(file string) string {
	for _, folder := range [][2]string{{"${workspace}/", ""}, {"${home}/", "~/"}} {
		if rest, ok := strings.CutPrefix(file, folder[0]); ok {
			return "echo x > " + folder[1] + shellWord(rest)
		}
	}
	return "echo x > " + shellWord(path.Clean(file))
}
