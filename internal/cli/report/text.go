package report

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rivo/uniseg"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
)

// Text writes each finding with its excerpt and help, for a person.
func Text(w io.Writer, r *Report, p output.Palette) error {
	out := bufio.NewWriter(w)
	explained := map[string]bool{}
	for _, group := range r.groups() {
		f := group[0]
		fmt.Fprintf(out, "%s %s %s %s\n", p.Bold(f.place()+":"), p.Severity(f.Severity, f.Severity+":"), text.Printable(f.Message), p.Dim("["+f.Rule+"]"))
		if r.Brief {
			for _, help := range f.helpLines() {
				fmt.Fprintf(out, "  %s\n", text.Printable(help))
			}
			continue
		}
		if f.original.Span != (text.Span{}) {
			writeExcerpt(out, f, p)
		}
		notes := slices.Clone(f.Details)
		for _, other := range f.Related {
			notes = append(notes, "see: "+other.place()+": "+other.Message)
		}
		for _, note := range append(notes, f.helpLines()...) {
			if label, rest, ok := strings.Cut(text.Printable(note), ": "); ok {
				fmt.Fprintf(out, "  %s %s\n", p.Cyan(label+":"), rest)
			} else {
				fmt.Fprintf(out, "    %s\n", label)
			}
		}
		if writeRepeats(out, group, p); !explained[f.Rule] {
			explained[f.Rule] = true
			fmt.Fprintf(out, "  %s\n", p.Dim("more: aglint explain "+f.Rule))
		}
		fmt.Fprintln(out)
	}
	if r.Brief {
		fmt.Fprintln(out)
	}
	return out.Flush()
}

// helpLines returns the help under its label. A command that reproduces the finding has a line of its own.
func (f *Finding) helpLines() []string {
	if f.Help == "" {
		return nil
	}
	if help, command, ok := strings.Cut(f.Help, "\nreproduce: "); ok {
		return []string{"help: " + help, "reproduce: " + command}
	}
	return []string{"help: " + f.Help}
}

func (l Location) place() string {
	return fmt.Sprintf("%s:%d:%d", text.Printable(l.Path), l.Start.Line, l.Start.Column)
}

func writeExcerpt(out io.Writer, f *Finding, p output.Palette) {
	before, inside, after := f.source.excerpt(f.Location)
	number := strconv.Itoa(f.Start.Line)
	fmt.Fprintf(out, "  %s %s%s%s\n", p.Dim(number+" |"), before, inside, after)
	fmt.Fprintf(out, "  %s %s%s\n", p.Dim(strings.Repeat(" ", len(number))+" |"),
		strings.Repeat(" ", uniseg.StringWidth(before)), p.Severity(f.Severity, strings.Repeat("^", max(uniseg.StringWidth(inside), 1))))
}

// Closing returns the last line of text output: what was checked, what was found, and how much of it is fixable.
func (r *Report) Closing() string {
	s := r.Summary
	if s.Files == 0 {
		return "No Antigravity customization files found. Write one with aglint new, or bring another tool's with aglint migrate."
	}
	var counts []string
	for i, n := range [...]int{s.Errors, s.Warnings, s.Notes} {
		if n > 0 {
			counts = append(counts, text.Count(n, [...]string{"error", "warning", "note"}[i]))
		}
	}
	if len(counts) == 0 {
		counts = []string{"no findings"}
	}
	line := "Checked " + text.Count(s.Files, "file") + ": " + strings.Join(counts, ", ")
	if s.Baselined > 0 {
		line += " (" + text.Number(s.Baselined) + " in the baseline)"
	}
	if s.Fixed > 0 {
		line += ", after fixing " + text.Number(s.Fixed)
	}
	if line += "." + r.fixable(); s.Stale == 1 {
		line += " 1 record of the baseline no longer matches; --write-baseline drops it."
	} else if s.Stale > 1 {
		line += " " + text.Number(s.Stale) + " records of the baseline no longer match; --write-baseline drops them."
	}
	return line
}

func (r *Report) fixable() string {
	safe, unsafe := 0, 0
	for i := range r.Findings {
		if f := &r.Findings[i]; f.hasSafeFix() {
			safe++
		} else if len(f.Fixes) > 0 {
			unsafe++
		}
	}
	switch {
	case safe > 0 && unsafe > 0:
		return fmt.Sprintf(" %s fixable with --fix, %s more with --fix --unsafe-fixes.", text.Number(safe), text.Number(unsafe))
	case safe > 0:
		return " " + text.Number(safe) + " fixable with --fix."
	case unsafe > 0:
		return " " + text.Number(unsafe) + " fixable with --fix --unsafe-fixes."
	case len(r.Findings) > 0:
		return " None is fixable automatically."
	}
	return ""
}

const (
	fewestFolded = 10  // files with one finding, from which on it is shown once
	mostListed   = 100 // of its other places
)

// particulars are the parts of a message that differ from file to file: quoted values and numbers.
var particulars = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\d(?:[\d,.]*\d)?`) })

// groups returns the findings in order, each alone, but for those that many files share, which go with the first.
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
