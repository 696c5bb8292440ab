package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// loadFlags are the flags of every command that reads a workspace.
type loadFlags struct {
	config        string
	targetVersion string
	global        bool
	inFixtures    bool                          // no flag: set by test, so that no case is left out in silence
	incremental   bool                          // no flag: set by a command that calls Session.Changed
	findingsOnly  bool                          // no flag: see session.Options
	watch         func(dir string, needed bool) // no flag: for session.Options
	only          []string                      // --rule, which only check has
	accepted      *config.Baseline              // no flag: for session.Options
}

func (l *loadFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&l.config, "config", "", "use the settings in `FILE` instead of the nearest .aglint.yaml")
	cmd.Flags().StringVar(&l.targetVersion, "target-version", "", "check for Antigravity CLI `X.Y.Z` (default "+antigravity.Newest.String()+")")
}

func (l *loadFlags) registerGlobal(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&l.global, "global", false, "include your own customizations in ~/.gemini")
}

// open returns an empty session.
func (a *app) open(l loadFlags) (session.Session, error) {
	options := session.Options{
		Dir: a.dir, Home: a.home, Global: l.global, Only: l.only, Baseline: l.accepted,
		Incremental: l.incremental, FindingsOnly: l.findingsOnly, InFixtures: l.inFixtures, Watch: l.watch,
	}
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

// load checks the paths of a command line, or the working folder. A missing path or bad settings are an error.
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
	if _, err := s.Load(ctx, a.scopeOf(args).paths...); err != nil {
		return nil, err
	}
	return s, session.ConfigError(s, a.dir)
}
