package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/cli/list"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

func (a *app) listCommand() *cobra.Command {
	var flags loadFlags
	var format string
	cmd := &cobra.Command{
		Use:   "list [flags] [DIR]",
		Short: "Show what Antigravity will load from here, and what it will skip",
		Long: "Show what Antigravity will load in a session that starts in DIR, and what it will skip, with the reason.\n" +
			"Each hook comes with its events, and each schedule in plain English with its next run.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := a.inventory(cmd.Context(), flags, append(args, ".")[0])
			if err != nil {
				return err
			}
			if format == "json" {
				return output.JSON(a.stdout, found)
			}
			_, err = io.WriteString(a.stdout, found.Text(a.palette()))
			return err
		},
	}
	flags.register(cmd)
	flags.registerGlobal(cmd)
	formatFlag(cmd, &format, "json")
	return cmd
}

func (a *app) inventory(ctx context.Context, flags loadFlags, dir string) (*list.Inventory, error) {
	start := a.abs(dir)
	if info, err := os.Stat(start); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s: not a folder; list takes the folder that a session starts in", dir)
	}
	s, err := a.load(ctx, flags, append([]string{dir}, loadedFromAbove(start)...))
	if err != nil {
		return nil, err
	}
	user := cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), filepath.Base(a.home))
	return list.Build(s.Results(), list.Options{Start: start, Dir: a.dir, Home: a.home, User: user, Now: time.Now()}), nil
}

// loadedFromAbove returns what Antigravity reads in the folders above start, up to the root of its repository.
// Outside a repository that is nothing.
func loadedFromAbove(start string) []string {
	exists := func(path string) bool {
		_, err := os.Lstat(path)
		return err == nil
	}
	var paths []string
	for dir := start; !exists(filepath.Join(dir, ".git")); {
		if filepath.Dir(dir) == dir {
			return nil
		}
		dir = filepath.Dir(dir)
		for _, name := range slices.Concat(antigravity.RootNames, []string{"AGENTS.md", "GEMINI.md", ".gemini/config.json"}) {
			if path := filepath.Join(dir, filepath.FromSlash(name)); exists(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
