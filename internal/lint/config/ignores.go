package config

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

// Ignore is an entry under "ignore".
type Ignore struct {
	model.Suppression
	paths []string
	at    string
}

func parseIgnore(f *model.File, node *tree.Node) *Ignore {
	rule, at := node.Get("rule"), node.Get("at").Str()
	if at != "" && at[0] != '/' {
		invalid(f, node.Get("at"), text.Quote(at)+` is not a JSON Pointer, which starts with "/"`)
		return nil
	}
	if !rule.IsText() {
		return nil
	}
	suppression := model.Suppression{Rule: rule.Text, Span: rule.Inner(), Remove: f.Doc.Remove(node)}
	return &Ignore{suppression, globs(f, node.Get("path")), strings.TrimSuffix(at, "/")}
}

// names returns the names of files and folders that every path which the entry matches must have.
func (i *Ignore) names() []string {
	if len(i.paths) != 1 || strings.ContainsAny(i.paths[0], `{[\`) {
		return nil
	}
	return slices.DeleteFunc(strings.Split(i.paths[0], "/"), func(name string) bool { return strings.ContainsAny(name, "*?") })
}

// byRarestName files each entry under one of its names, or "", so that a file is compared with few of them.
func byRarestName(ignores []*Ignore) map[string][]*Ignore {
	uses, index := map[string]int{"": math.MaxInt}, map[string][]*Ignore{}
	for _, ignore := range ignores {
		for _, name := range ignore.names() {
			uses[name]++
		}
	}
	for _, ignore := range ignores {
		rarest := slices.MinFunc(append(ignore.names(), ""), func(a, b string) int { return cmp.Compare(uses[a], uses[b]) })
		index[rarest] = append(index[rarest], ignore)
	}
	return index
}

// FileIgnores are the entries whose path names one file, by their rule and pointer.
type FileIgnores map[[2]string][]*Ignore

// IgnoresFor returns the entries whose path names a file.
func (s *Config) IgnoresFor(path string) FileIgnores {
	if len(s.Ignores) == 0 {
		return nil
	}
	ignores, names := FileIgnores{}, append(strings.Split(s.relative(path), "/"), "")
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		for _, ignore := range s.ignoresByName[name] {
			if key := [2]string{ignore.Rule, ignore.at}; s.matches(ignore.paths, path) {
				ignores[key] = append(ignores[key], ignore)
			}
		}
	}
	return ignores
}

// Covering returns the entries that suppress a finding: those for the value that it is on, or for one around that.
func (ignores FileIgnores) Covering(f *model.File, finding *lint.Finding) (all []*Ignore) {
	if len(ignores) == 0 {
		return nil
	}
	for at := Pointer(f, finding); ; at = at[:strings.LastIndexByte(at, '/')] {
		if all = append(all, ignores[[2]string{finding.Rule, at}]...); at == "" {
			return all
		}
	}
}

// Pointer returns the JSON Pointer of the value that a finding is on, or "".
func Pointer(f *model.File, finding *lint.Finding) string {
	return f.Tree().At(finding.Span.Start).Pointer()
}
