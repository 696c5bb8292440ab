package contract

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/model"
)

// Sources is the text that decides what a handler does: its command, its scripts, and the local files that those name.
// Files are found by their names in the text, in any language, and nothing is run to find them.
type Sources struct {
	files   []source
	scripts []string // those that the command itself names, present or not
}

type source struct{ path, text string }

const (
	mostSources  = 40
	largestFile  = 512 << 10
	mostNames    = 400 // looked up for each file
	codeSuffixes = ".sh .bash .zsh .py .js .mjs .cjs .ts .mts .rb .pl .php .lua .go .ps1 .jq .awk"
	dataSuffixes = ".json .yaml .yml .toml .txt .conf .list"
)

// SourcesOf reads the handler's scripts and what they import.
func SourcesOf(h Handler, files model.FS) *Sources {
	s := &Sources{files: []source{{"", h.Command.Text}}}
	for _, script := range h.Scripts {
		if script.Path != "" {
			s.scripts = append(s.scripts, script.Path)
			s.add(files, script.Path)
		}
	}
	for i := 0; i < len(s.files) && len(s.files) < mostSources; i++ {
		file := s.files[i]
		if hasSuffix(file.path, dataSuffixes) {
			continue
		}
		bases := []string{h.File.Dir(), h.File.Workspace}
		if dir := filepath.Dir(file.path); i > 0 {
			bases = append([]string{dir, filepath.Join(dir, "lib"), filepath.Dir(dir), filepath.Join(filepath.Dir(dir), "lib")}, bases...)
		}
		for _, name := range namesIn(file) {
			if path := locate(files, bases, name); disk.Contains(h.File.Workspace, path) || disk.Contains(h.File.Dir(), path) {
				if s.add(files, path); i == 0 {
					s.scripts = append(s.scripts, path)
				}
			}
		}
	}
	return s
}

func (s *Sources) add(files model.FS, path string) {
	if len(s.files) == mostSources || slices.ContainsFunc(s.files, func(f source) bool { return f.path == path }) {
		return
	}
	content, err := files.Read(path)
	if err != nil || strings.Contains(content, "\x00") || isManifest(path) {
		content = ""
	}
	s.files = append(s.files, source{path, content[:min(len(content), largestFile)]})
}

// isManifest reports whether a file is one that scripts often name, and whose strings they do not act on.
func isManifest(path string) bool {
	return slices.Contains(strings.Fields("hooks.json package.json package-lock.json tsconfig.json pyproject.toml mcp_config.json settings.json plugin.json"), filepath.Base(path))
}

func hasSuffix(path, suffixes string) bool {
	return slices.Contains(strings.Fields(suffixes), filepath.Ext(path))
}

type namePatterns struct{ file, relative, python *regexp.Regexp }

var naming = sync.OnceValue(func() namePatterns {
	suffixes := strings.ReplaceAll(strings.ReplaceAll(codeSuffixes+" "+dataSuffixes, ".", ""), " ", "|")
	return namePatterns{
		file:     regexp.MustCompile(`[\w@./-]+\.(?:` + suffixes + `)\b`),
		relative: regexp.MustCompile(`(?m)(?:^|[\s'"])(\.\.?/[\w@./-]+)`),
		python:   regexp.MustCompile(`(?m)(?:^|[;'"])\s*(?:from\s+([\w.]+)\s+)?import\s+\(?([\w., ]+)|\s-m\s+([\w.]+)`),
	}
})

// namesIn returns the paths that a file may mean, each as the spellings to try.
func namesIn(file source) (names [][]string) {
	patterns := naming()
	for _, name := range patterns.file.FindAllString(file.text, mostNames) {
		names = append(names, []string{name}) // "$DIR/lib.sh" gives "DIR/lib.sh", which locate shortens
	}
	for _, m := range patterns.relative.FindAllStringSubmatch(file.text, mostNames) {
		stem := strings.TrimSuffix(m[1], ".js")
		names = append(names, []string{m[1], stem + ".js", stem + ".mjs", stem + ".cjs", stem + ".ts", stem + ".json", stem + "/index.js"})
	}
	for _, m := range patterns.python.FindAllStringSubmatch(file.text, mostNames) {
		parent := strings.ReplaceAll(strings.TrimLeft(m[1]+m[3], "."), ".", "/")
		modules := []string{parent}
		for name := range strings.SplitSeq(m[2], ",") {
			name, _, _ = strings.Cut(strings.TrimSpace(name), " ")
			modules = append(modules, parent+"/"+strings.ReplaceAll(name, ".", "/"))
		}
		for _, module := range modules {
			if module = strings.Trim(module, "/"); module != "" {
				names = append(names, []string{module + ".py", module + "/__main__.py", module + "/__init__.py"})
			}
		}
	}
	return names[:min(len(names), mostNames)]
}

// locate returns the first file that a spelling names from one of the bases, or "".
func locate(files model.FS, bases, spellings []string) string {
	if _, rest, ok := strings.Cut(spellings[0], "/"); ok && len(spellings) == 1 {
		spellings = append(spellings, rest)
	}
	for _, spelling := range spellings {
		for _, base := range bases {
			path := filepath.Join(base, filepath.FromSlash(spelling))
			if entry := files.Stat(path); entry.Exists() && entry.Mode.IsRegular() && !strings.Contains(path, "node_modules") {
				return path
			}
		}
	}
	return ""
}

// Paths returns the files, and the folders of the scripts, in which a change can change what the handler does.
func (s *Sources) Paths() (files, folders []string) {
	for _, f := range s.files[1:] {
		files = append(files, f.path)
	}
	for _, script := range s.scripts {
		folders = append(folders, filepath.Dir(script))
	}
	return files, folders
}

// readsCall reports whether the hook looks at the call that it is sent.
func (s *Sources) readsCall() bool {
	return s.mention("toolCall", "tool_input", "tool_name", "CommandLine", "grep", "case ") != ""
}

// mention returns the first of the words that the text holds, or "".
func (s *Sources) mention(words ...string) string {
	for _, word := range words {
		if slices.ContainsFunc(s.files, func(f source) bool { return strings.Contains(f.text, word) }) {
			return word
		}
	}
	return ""
}
