package contract

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/convert"
	"github.com/aglint/aglint/internal/model"
)

// Sources is the text that decides what a handler does: its command, its scripts and modules,
// and the local files that their strings name. Nothing is run to find them.
type Sources struct {
	files   []source
	scripts []string // those that the command itself names, present or not
	trace   *model.Trace
	unread  []string // the strings of the files that the trace does not cover: lists, settings and other languages
	adapted bool     // they run behind the adapter of aglint migrate, and rightly read another tool's fields
}

type source struct{ path, text string }

const (
	mostSources  = 40
	largestFile  = 512 << 10
	mostNames    = 400 // looked up on disk
	codeSuffixes = ".sh .bash .zsh .py .js .mjs .cjs .ts .mts .rb .pl .php .lua .go .ps1 .jq .awk"
	dataSuffixes = ".json .yaml .yml .toml .txt .conf .list"
)

// SourcesOf gathers the handler's scripts and what they load.
func SourcesOf(h Handler, files model.FS) *Sources {
	if entry := convert.Behind(files, h.File.Dir(), h.Command.Text); entry != nil {
		return adaptedSources(h, entry, files)
	}
	s := &Sources{files: []source{{"", h.Command.Text}}, trace: h.Trace()}
	for _, script := range h.Scripts {
		if script.Path != "" {
			s.scripts = append(s.scripts, script.Path)
		}
	}
	if len(s.scripts) == 0 && len(s.trace.Files) > 0 { // as after python3 -m
		s.scripts = s.trace.Files[:1]
	}
	for _, path := range slices.Concat(s.scripts, s.trace.Files, s.trace.Data) {
		s.add(files, path)
	}
	s.addNamed(h, files)
	return s
}

// adaptedSources are those of another tool's hook. The adapter before it decides nothing, so its strings make no probes.
func adaptedSources(h Handler, entry *convert.Entry, files model.FS) *Sources {
	s := &Sources{files: []source{{"", entry.Command}}, trace: &model.Trace{}, adapted: true}
	s.unread = append(stringsIn(s.files[0]), entry.Examples()...)
	for _, script := range entry.Scripts() {
		s.scripts = append(s.scripts, filepath.Join(h.File.Workspace, filepath.FromSlash(script)))
		s.add(files, s.scripts[len(s.scripts)-1])
	}
	// No trace covers these scripts, so their unquoted patterns are searched for: /a regex/, and the *glob*) of a case.
	unquoted := regexp.MustCompile(`[(\[,=:\s]/((?:\\.|[^/\n\\ ])(?:\\.|[^/\n\\])+)/[a-z]*[.,;)\]\n]|\*([\w./-]{3,})\*? ?[|)]`)
	for _, file := range s.files {
		s.unread = append(s.unread, captured(unquoted, file.text)...)
	}
	s.addNamed(h, files)
	for _, own := range []string{convert.TablePath, strings.Fields(h.Command.Text)[1]} {
		s.files = append(s.files, source{path: filepath.Join(h.File.Dir(), filepath.FromSlash(own))})
	}
	return s
}

// Trace returns what reading the handler's scripts showed. It is empty if they were not read.
func (h Handler) Trace() *model.Trace {
	if i := slices.IndexFunc(h.File.Traces(), func(t *model.Trace) bool { return t.Command.Span == h.Command.Span }); i >= 0 {
		return h.File.Traces()[i]
	}
	return &model.Trace{}
}

// addNamed adds the workspace's files that a string names, such as a list of forbidden commands.
func (s *Sources) addNamed(h Handler, files model.FS) {
	bases := []string{h.File.Dir(), h.File.Workspace}
	for _, file := range s.files[1:] {
		for _, dir := range []string{filepath.Dir(file.path), filepath.Dir(filepath.Dir(file.path))} {
			if !slices.Contains(bases, dir) {
				bases = append(bases, dir)
			}
		}
	}
	looked := 0
	for _, name := range slices.Concat(s.trace.Strings, s.unread) {
		if !hasSuffix(name, codeSuffixes) && !hasSuffix(name, dataSuffixes) {
			continue
		} else if looked++; looked > mostNames {
			return
		}
		if path := locate(files, bases, name); disk.Contains(h.File.Workspace, path) || disk.Contains(h.File.Dir(), path) {
			s.add(files, path)
		}
	}
}

func (s *Sources) add(files model.FS, path string) {
	if len(s.files) == mostSources || slices.ContainsFunc(s.files, func(f source) bool { return f.path == path }) {
		return
	}
	content, err := files.Read(path)
	if err != nil || strings.Contains(content, "\x00") || isManifest(path) {
		content = ""
	}
	file := source{path, content[:min(len(content), largestFile)]}
	s.files = append(s.files, file)
	if !slices.Contains(s.trace.Files, path) || slices.ContainsFunc(s.trace.Unread, func(u model.UnreadScript) bool { return u.File == path }) {
		s.unread = append(s.unread, stringsIn(file)...)
	}
}

// isManifest reports whether a file is one that scripts often name, and whose strings they do not act on.
func isManifest(path string) bool {
	return text.Among(filepath.Base(path), "hooks.json package.json package-lock.json tsconfig.json pyproject.toml mcp_config.json settings.json plugin.json")
}

func hasSuffix(path, suffixes string) bool {
	return text.Among(filepath.Ext(path), suffixes)
}

// locate returns the first file that a name leads to from one of the bases, or "".
func locate(files model.FS, bases []string, name string) string {
	for _, base := range bases {
		path := filepath.Join(base, filepath.FromSlash(name))
		if entry := files.Stat(path); entry.Exists() && entry.Mode.IsRegular() && !strings.Contains(path, "node_modules") {
			return path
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
	return len(s.trace.Fields)+len(s.trace.Comparisons) > 0 || s.mention("toolCall", "tool_input") != ""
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
