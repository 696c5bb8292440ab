package report

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
)

const (
	fewestFolded = 10  // files with one finding, from which on it is shown once
	mostListed   = 100 // of its other places
)

// particulars are the parts of a message that differ from file to file: quoted values and numbers.
var particulars = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\d(?:[\d,.]*\d)?`) })

// groups returns the findings in order, each alone, but for those that many files share, which stand where the first does.
func (r *Report) groups() (groups [][]*Finding) {
	keys, files, lastFile := make([]string, len(r.Findings)), map[string]int{}, map[string]string{}
	if !r.InFull && len(r.Findings) >= fewestFolded {
		for i := range r.Findings {
			f := &r.Findings[i]
			if keys[i] = f.Rule + f.Severity + particulars().ReplaceAllString(f.Message, ""); lastFile[keys[i]] != f.Path {
				files[keys[i]], lastFile[keys[i]] = files[keys[i]]+1, f.Path
			}
		}
	}
	index := map[string]int{}
	for i, key := range keys {
		if _, ok := index[key]; !ok || files[key] < fewestFolded {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], &r.Findings[i])
	}
	return groups
}

// writeRepeats lists the places of a group after its first, each with what its message says differently.
func writeRepeats(out io.Writer, group []*Finding, p output.Palette) {
	if len(group) == 1 {
		return
	}
	fmt.Fprintf(out, "  %s the same in %s (%s in all); --rule %s shows each in full\n",
		p.Cyan("also:"), text.Count(len(group)-1, "more place"), text.Number(len(group)), group[0].Rule)
	shown := particulars().FindAllString(group[0].Message, -1)
	for _, f := range group[1:min(len(group), 1+mostListed)] {
		own := slices.DeleteFunc(particulars().FindAllString(f.Message, -1), func(s string) bool { return slices.Contains(shown, s) })
		fmt.Fprintf(out, "    %s\n", strings.TrimSpace(f.place()+"  "+p.Dim(text.Printable(strings.Join(own, " ")))))
	}
	if rest := len(group) - 1 - mostListed; rest > 0 {
		fmt.Fprintf(out, "    and %s more\n", text.Number(rest))
	}
}
