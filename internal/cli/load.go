package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// loadFlags are the flags of every command that reads a workspace.
type loadFlags struct {
	config        string
	targetVersion string
	global        bool
	options       session.Options // what a command sets itself
}

func (l *loadFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&l.config, "config", "", "use the settings in `FILE` instead of the nearest .aglint.yaml")
	cmd.Flags().StringVar(&l.targetVersion, "target-version", "", "assume version `X.Y.Z` of Antigravity's CLI (default "+antigravity.Newest.String()+")")
}

func (l *loadFlags) registerGlobal(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&l.global, "global", false, "include your own customizations in ~/.gemini")
}

// open returns an empty session.
func (a *app) open(l loadFlags) (session.Session, error) {
	options := l.options
	options.Dir, options.Home, options.Global = a.dir, a.home, l.global
	if l.config != "" {
		options.ConfigFile = a.abs(l.config)
	}
	if l.global && a.home == "" {
		return nil, errors.New("--global: cannot find your home folder")
	}
	if l.targetVersion != "" {
		version, err := antigravity.ParseVersion(l.targetVersion)
		if err != nil {
			return nil, fmt.Errorf("--target-version: %w", err)
		}
		options.TargetVersion = version
	}
	return analysis.Open(options), nil
}

// load checks the paths of a command line, or the working folder. A missing path or a bad .aglint.yaml is an error.
func (a *app) load(ctx context.Context, l loadFlags, args []string) (session.Session, error) {
	s, err := a.open(l)
	if err != nil {
		return nil, err
	}
	for _, arg := range args {
		if _, err := os.Lstat(a.abs(arg)); err != nil {
			return nil, fmt.Errorf("%s: %s", arg, disk.Cause(err))
		}
	}
	return s, a.loadInto(ctx, s, a.scopeOf(args).paths...)
}

func (a *app) loadInto(ctx context.Context, s session.Session, paths ...string) error {
	if _, err := s.Load(ctx, paths...); err != nil {
		return err
	}
	return session.ConfigError(s, a.dir)
}

func (a *app) loader() loader.Loader { return loader.Loader{Dir: a.dir, Home: a.home} }

// loadFrom checks the files in a folder and those that count above it, for a session that starts in that folder.
func (a *app) loadFrom(ctx context.Context, flags loadFlags, dir string) (session.Session, []*session.Result, error) {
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
	if err := a.loadInto(ctx, s, append([]string{start}, above...)...); err != nil {
		return nil, nil, err
	}
	user := cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), filepath.Base(a.home))
	return s, s.ResultsFrom(start, user), nil
}
