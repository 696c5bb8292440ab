package transcript

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"
)

type datedLog struct {
	path     string
	modified time.Time
}

// Latest returns the log of the newest run in the Antigravity folders under a user's home folder.
func Latest(ctx context.Context, home string) (string, error) {
	if home == "" {
		return "", errors.New("cannot find the latest transcript, as the home folder is unknown")
	}
	gemini := filepath.Join(home, ".gemini")
	logs, err := conversations(gemini)
	if err != nil {
		return "", err
	}
	if len(logs) == 0 {
		return "", errors.New("there is no Antigravity transcript in " + filepath.Join(gemini, "antigravity*", "brain"))
	}
	// A subagent can write last. Its log is not the run, so look among the next newest for one that dispatched it.
	const likelyParents = 8
	newest := logs[0].path
	for _, log := range logs[1:min(len(logs), 1+likelyParents)] {
		if logs[0].modified.Sub(log.modified) < time.Hour && dispatched(ctx, log.path, newest) {
			newest = log.path
		}
	}
	return newest, ctx.Err()
}

// conversations returns a log of each conversation, the full one if it has any content, newest first.
func conversations(gemini string) ([]datedLog, error) {
	dirs, err := fs.Glob(os.DirFS(gemini), path.Join("antigravity*/brain/*", logsDir))
	var logs []datedLog
	for _, dir := range dirs {
		var log datedLog
		for _, name := range []string{shortName, fullName} {
			file := filepath.Join(gemini, filepath.FromSlash(dir), name)
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
				if log.path = file; info.ModTime().After(log.modified) {
					log.modified = info.ModTime()
				}
			}
		}
		if log.path != "" {
			logs = append(logs, log)
		}
	}
	slices.SortStableFunc(logs, func(a, b datedLog) int { return b.modified.Compare(a.modified) })
	return logs, err
}

func dispatched(ctx context.Context, parent, child string) bool {
	id := filepath.Base(filepath.Join(child, "..", "..", ".."))
	run, err := ReadFile(ctx, parent)
	return err == nil && slices.ContainsFunc(slices.Collect(run.Agents()), func(agent *Agent) bool { return agent.ID == id })
}
