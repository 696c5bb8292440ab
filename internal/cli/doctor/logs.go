package doctor

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// mostLogs is how many logs of a surface are read. The CLI and the IDE write one each time that they start.
const mostLogs = 20

// logFile is a log that was read.
type logFile struct {
	*logSummary
	path    string
	changed time.Time
	current bool // no later session has replaced what it says of the files
}

func (l *logFile) line(of logLine, subject, detail string) model.LogLine {
	return model.LogLine{Log: l.path, Number: of.number, At: l.timeOf(of, l.changed), Subject: subject, Detail: detail}
}

// readLogs reads the logs of one surface, the newest first.
func (d *Doctor) readLogs(surface antigravity.Surface, paths []string) {
	slices.Sort(paths)
	slices.Reverse(paths)
	current := true
	for _, path := range paths[:min(len(paths), mostLogs)] {
		log, err := d.readLog(path)
		if err != nil {
			d.unread = append(d.unread, d.paths.Show(path)+" could not be read: "+disk.Cause(err))
			continue
		}
		if surface == antigravity.CLI && log.version != 0 {
			d.machine.Version = cmp.Or(d.machine.Version, log.version)
			current = current && log.version == d.machine.Version // an update may accept what was rejected
		}
		log.current, d.logs = current, append(d.logs, log)
		d.machine.Log = cmp.Or(d.machine.Log, path)
		current = current && !log.isOfStart && (log.namesWorkspaces || log.version == 0)
	}
}

func (d *Doctor) readLog(path string) (*logFile, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() { // opening a pipe would wait for a writer
		_, err := disk.Read(path, 0)
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	summary, err := scanLog(file, []string{d.start, d.machine.Start})
	return &logFile{logSummary: summary, path: path, changed: info.ModTime()}, err
}

// placeLogLines gives each known line to the file that it is about.
func (d *Doctor) placeLogLines(results []*session.Result) {
	d.machine.Rejected, d.machine.Dropped = map[string][]model.LogLine{}, map[string][]model.LogLine{}
	seen := map[string]bool{}
	for _, log := range d.logs {
		for _, line := range inOrder(log.dropped) {
			if key := line.list + line.message; !seen[key] {
				path := cmp.Or(settingsWith(results, line), d.machine.Log)
				seen[key], d.machine.Dropped[path] = true, append(d.machine.Dropped[path], log.line(line, line.message, line.list))
			}
		}
		if log.current {
			for _, line := range slices.Backward(inOrder(log.rejected)) {
				d.placeRejection(results, log, line)
			}
		}
	}
}

// settingsWith returns the settings file that still holds a dropped rule, or else the CLI's own, or "".
func settingsWith(results []*session.Result, dropped logLine) (path string) {
	for _, r := range results {
		isIt := func(rule *permission.Rule) bool { return rule.Text == dropped.message && rule.List == dropped.list }
		if r.File.Settings() != nil && slices.ContainsFunc(permission.RulesOf(r.File, permission.SystemOf(r.Target)), isIt) {
			return r.File.Path
		} else if r.File.Kind == model.KindCLISettings {
			path = r.File.Path
		}
	}
	return path
}

func (d *Doctor) placeRejection(results []*session.Result, log *logFile, line logLine) {
	rejected, isExplained := log.line(line, line.rejection.subject, ""), false
	for _, r := range results {
		if !r.File.Kind.Is(line.rejection.kinds) {
			continue
		}
		info, err := os.Stat(r.File.Path)
		hasChanged := err != nil || info.ModTime().After(rejected.At)
		if cause, isNamed := causeFor(r.File, line.message); isNamed {
			if rejected.Detail = cause; !hasChanged && d.machine.Rejected[r.File.Path] == nil {
				d.machine.Rejected[r.File.Path] = []model.LogLine{rejected}
			}
			return
		}
		isExplained = isExplained || hasChanged || r.Loaded.Stopped()
	}
	// A line that names no file at all may be about any of its kind.
	isHere, others := log.isOfStart || !log.namesWorkspaces, d.machine.Rejected[d.machine.Log]
	if !strings.ContainsAny(line.message, `/\`) && isHere && !isExplained &&
		slices.ContainsFunc(results, func(r *session.Result) bool { return r.File.Kind.Is(line.rejection.kinds) }) &&
		!slices.ContainsFunc(others, func(other model.LogLine) bool { return other.Subject == rejected.Subject }) {
		d.machine.Rejected[d.machine.Log] = append(others, rejected)
	}
}

var address = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w.+-]+@[\w-]+\.[\w.-]+`) })

// causeFor returns what a message says after it names a file.
func causeFor(f *model.File, message string) (cause string, isNamed bool) {
	paths := []string{f.Path, f.Real}
	if f.Kind.Is(model.KindSkill | model.KindPlugin) {
		paths = append(paths, f.Dir())
	}
	for _, path := range paths {
		if end := afterPath(message, path, `:"' ,)`); end >= 0 {
			cause = address().ReplaceAllString(strings.TrimLeft(message[end:], `:"' ,)`), "…")
			return text.Shorten(f.MaskedLike(cause), 160), true
		}
	}
	return "", false
}
