package agtest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/sandbox"
)

// mostListed bounds the calls or files that a failure shows.
const mostListed = 8

// firstFew shows the first items, and counts the rest.
func firstFew[T any](items []T, noun string, show func(T) string) (lines []string) {
	for _, item := range items[:min(len(items), mostListed)] {
		lines = append(lines, show(item))
	}
	if len(items) > mostListed {
		lines = append(lines, "… "+text.Count(len(items)-mostListed, "more "+noun))
	}
	return lines
}

// effects checks what the steps so far have left behind: calls and files.
func (s *stage) effects(ctx context.Context, expect *model.Expect, calls []sandbox.Call) ([]miss, error) {
	var misses []miss
	for _, want := range expect.Calls {
		own := slices.DeleteFunc(slices.Clone(calls), func(c sandbox.Call) bool { return c.Program != want.Program })
		if m := s.checkCalls(want, own); m != nil {
			misses = append(misses, *m)
		}
	}
	for _, want := range expect.Files {
		more, err := s.checkFiles(ctx, want)
		if err != nil {
			return nil, fmt.Errorf("cannot check %s: %w", text.Quote(want.Pattern), err)
		}
		misses = append(misses, more...)
	}
	return misses, nil
}

func (f folders) checkCalls(want model.CallsExpect, calls []sandbox.Call) *miss {
	name := text.Quote(want.Program)
	switch {
	case want.Times != nil && !want.Times.Holds(len(calls)):
		message := fmt.Sprintf("expected %s of %s, got %d", describeRange(*want.Times, "call"), name, len(calls))
		return &miss{cause: want.Node.Get("times"), message: message, details: listCalls(calls)}
	case want.Args == nil && want.Stdin == nil, len(calls) == 0 && want.Times != nil:
		return nil
	case len(calls) == 0:
		return &miss{cause: want.Node, message: "expected a call of " + name + ", got none"}
	}
	var first *miss
	fitting := 0
	for _, call := range calls {
		part, short := "arguments", f.unmet(want.Args, strings.Join(call.Args, " "))
		if short == nil {
			part, short = "input", f.unmet(want.Stdin, call.Stdin)
		}
		if short == nil {
			fitting++
		} else if first == nil || part == "input" {
			first = &miss{cause: short.cause, message: fmt.Sprintf("expected the %s of a call of %s %s", part, name, short.want), details: listCalls(calls)}
		}
	}
	if fitting > 0 && (!onlyForbids(want.Args) || !onlyForbids(want.Stdin)) {
		return nil
	}
	return first
}

// onlyForbids reports whether m has nothing but "lacks". That is about every one of several texts,
// since a secret that one call leaks is not made good by another.
func onlyForbids(m *model.TextMatch) bool {
	return m == nil || len(m.Lacks) > 0 && len(m.Node.Items) == 1
}

func listCalls(calls []sandbox.Call) []string {
	var lines []string
	for _, call := range calls[:min(len(calls), mostListed)] {
		lines = append(lines, excerpt("call", strings.Join(append([]string{call.Program}, call.Args...), " "))...)
		lines = append(lines, excerpt("  input", call.Stdin)...)
	}
	if len(calls) > mostListed {
		lines = append(lines, "call: … "+text.Count(len(calls)-mostListed, "more call"))
	}
	return lines
}

func (s *stage) checkFiles(ctx context.Context, want model.FilesExpect) ([]miss, error) {
	paths, err := s.find(ctx, want.Pattern)
	name := text.Quote(want.Pattern)
	switch {
	case err != nil:
		return nil, err
	case want.Count != nil && !want.Count.Holds(len(paths)):
		message := fmt.Sprintf("expected %s matching %s, got %d", describeRange(*want.Count, "file"), name, len(paths))
		return []miss{{cause: want.Node.Get("count"), message: message, details: excerpt("found", strings.Join(paths, "\n"))}}, nil
	case want.Count == nil && len(paths) == 0:
		return []miss{{cause: want.Node.Key, message: "expected a file at " + name + ", and there is none"}}, nil
	case want.Content == nil:
		return nil, nil
	}
	var misses []miss
	for _, path := range paths {
		content, err := s.view.ReadFile(ctx, path)
		if err != nil {
			return []miss{{cause: want.Node.Key, message: "cannot read " + text.Quote(path) + ": " + err.Error()}}, ctx.Err()
		}
		if misses = append(misses, s.check(want.Content, text.Quote(path), string(content))...); len(misses) == mostListed {
			break
		}
	}
	return misses, nil
}

// find returns the files that match. A file whose own name looks like a glob, such as [id].tsx, comes first.
func (s *stage) find(ctx context.Context, pattern string) ([]string, error) {
	path := s.expand(pattern)
	if strings.ContainsAny(path, "[{") {
		if _, err := s.view.ReadFile(ctx, path); err == nil {
			return []string{path}, nil
		}
	}
	paths, err := s.view.Glob(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return paths, err
}
