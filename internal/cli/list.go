package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/cli/list"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/lint/session"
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
			results, err := a.loadFrom(cmd.Context(), flags, append(args, ".")[0])
			if err != nil {
				return err
			}
			found := list.Build(results, a.loader(), time.Now())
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

func (a *app) loader() loader.Loader { return loader.Loader{Dir: a.dir, Home: a.home} }

// loadFrom checks the files in a folder and those that count above it, for a session that starts in that folder.
func (a *app) loadFrom(ctx context.Context, flags loadFlags, dir string) ([]*session.Result, error) {
	_, results, err := a.openFrom(ctx, flags, dir)
	return results, err
}

// openFrom is loadFrom for a caller that needs the session too.
func (a *app) openFrom(ctx context.Context, flags loadFlags, dir string) (session.Session, []*session.Result, error) {
	start := a.abs(dir)
	if info, err := os.Stat(start); err != nil {
		return nil, nil, fmt.Errorf("%s: %s", dir, disk.Cause(err))
	} else if !info.IsDir() {
		return nil, nil, fmt.Errorf("%s: not a folder; name the folder that a session starts in", dir)
	}
	s, err := a.open(flags)
	if err != nil {
		return nil, nil, err
	}
	above := a.loader().PathsIn(s.FS(), loader.Folders(s.FS(), start)[1:])
	if _, err := s.Load(ctx, append([]string{start}, above...)...); err != nil {
		return nil, nil, err
	}
	user := cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), filepath.Base(a.home))
	return s, s.ResultsFrom(start, user), session.ConfigError(s, a.dir)
}
