package doctor

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// A log also holds the user's address and prompts. So only lines that are known by their words are kept, and of
// those only a bounded number, each of a bounded length. Evidence: measured on CLI 1.1.25 to 1.5.17.

const (
	longestLine = 16 << 10 // the rest of a line is not looked at
	longestKept = 2 << 10
	mostKept    = 500 // different lines of each sort
)

// rejection is a way in which Antigravity says that it did not load something.
type rejection struct {
	words   string
	source  string // the source file that logs it, where the words alone are too common
	kinds   model.Kind
	subject string
}

var rejections = []rejection{
	{words: "failed to parse hooks.json at", kinds: model.KindHooks, subject: "a hooks file"},
	{words: "Failed to parse hooks file", kinds: model.KindHooks, subject: "a hooks file"},
	{words: "Failed to parse skill file", kinds: model.KindSkill, subject: "a skill"},
	{words: "Invalid rule trigger", kinds: model.KindRule, subject: `a rule with an invalid "trigger"`},
	{words: "Failed to load JSON config file", kinds: model.KindRegistry | model.KindMCP, subject: "a JSON file"},
	{words: "invalid value for string field", source: "plugins.go", kinds: model.KindPlugin, subject: "a plugin"},
	{words: "invalid value for bool field", source: "plugins.go", kinds: model.KindPlugin, subject: "a plugin"},
	{words: "duplicate field", source: "plugins.go", kinds: model.KindPlugin, subject: "a plugin"},
}

// logLine is a known line.
type logLine struct {
	number int
	clock  time.Time // a log gives no year and no zone, so only differences mean anything

	rejection *rejection // nil for a dropped permission rule
	message   string     // or that rule
	list      string
}

// logSummary is all that is kept of a log.
type logSummary struct {
	version           antigravity.Version
	namesWorkspaces   bool
	isOfStart         bool // the session had the start folder among its workspaces
	rejected, dropped map[string]logLine
	lastStamp         [len(clockLayout)]byte
}

const clockLayout = "0102 15:04:05"

// scanLog reads a log of any length in constant memory. starts are the spellings of the start folder.
func scanLog(r io.Reader, starts []string) (*logSummary, error) {
	s := &logSummary{rejected: map[string]logLine{}, dropped: map[string]logLine{}}
	lines := bufio.NewReaderSize(r, longestLine)
	for number := 1; ; number++ {
		line, err := lines.ReadSlice('\n')
		s.read(line, number, starts)
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = lines.ReadSlice('\n')
		}
		if errors.Is(err, io.EOF) {
			return s, nil
		} else if err != nil {
			return s, err
		}
	}
}

// splitLine takes apart "E1126 19:37:59.600466   1 file.go:108] text". The level is 0 for any other line.
func splitLine(line []byte) (level byte, stamp, source, message []byte) {
	if line = bytes.TrimPrefix(line, []byte(text.BOM)); len(line) > len(time.DateTime) && line[4] == '-' {
		_, line, _ = bytes.Cut(line, []byte("] ")) // the IDE can put "2026-11-26 19:37:59.600 [info] " first
	}
	line = bytes.TrimPrefix(line, []byte("ERROR: logging before google.Init: "))
	header, message, ok := bytes.Cut(line, []byte("] "))
	if !ok || len(header) <= len(clockLayout) || header[5] != ' ' || header[8] != ':' || header[11] != ':' || !bytes.ContainsAny(header[:1], "IWEF") {
		return 0, nil, nil, nil
	}
	source, _, _ = bytes.Cut(header[bytes.LastIndexByte(header, ' ')+1:], []byte(":"))
	return header[0], header[1 : 1+len(clockLayout)], source, bytes.TrimSpace(message)
}

func clockOf(stamp []byte) time.Time {
	clock, _ := time.Parse(clockLayout, string(stamp)) // one that is no time counts as long ago
	return clock
}

func (s *logSummary) read(line []byte, number int, starts []string) {
	level, stamp, source, message := splitLine(line)
	if level == 0 {
		return
	}
	copy(s.lastStamp[:], stamp)
	if rest, ok := bytes.CutPrefix(message, []byte("Language server version: ")); ok && s.version == 0 {
		s.version, _ = antigravity.ParseVersion(string(versionPattern().Find(rest))) // or it stays unknown
	}
	if before, dirs, ok := bytes.Cut(message, []byte("workspaceDirs=[")); ok && !isQuoting(before) {
		s.namesWorkspaces = true
		s.isOfStart = s.isOfStart || slices.ContainsFunc(starts, func(start string) bool { return afterPath(string(dirs), start, " ],\"") >= 0 })
	}
	if says(level, message, "ignoring invalid ") {
		if m := droppedPattern().FindSubmatch(message); m != nil && len(m[2]) <= longestKept {
			rule, err := strconv.Unquote(string(m[2]))
			if err != nil {
				rule = string(m[2][1 : len(m[2])-1])
			}
			keep(s.dropped, logLine{number: number, clock: clockOf(stamp), message: rule, list: string(m[1])})
		}
		return
	}
	for i, r := range rejections {
		if r.source == "" && says(level, message, r.words) || r.source != "" && r.source == string(source) && bytes.Contains(message, []byte(r.words)) {
			keep(s.rejected, logLine{number: number, clock: clockOf(stamp), rejection: &rejections[i], message: string(message[:min(len(message), longestKept)])})
			return
		}
	}
}

var (
	versionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^v?\d+\.\d+\.\d+`) })
	droppedPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`ignoring invalid (allow|ask|deny) entry ("(?:[^"\\]|\\.)*")`)
	})
)

// says reports whether the words are Antigravity's own, and not those of a prompt that it logs. A warning or an error
// may have a few other words before them.
func says(level byte, message []byte, words string) bool {
	const longestLead = 80
	if level == 'I' {
		return bytes.HasPrefix(message, []byte(words))
	}
	at := bytes.Index(message[:min(len(message), longestLead+len(words))], []byte(words))
	return at >= 0 && !isQuoting(message[:at])
}

func isQuoting(lead []byte) bool {
	return bytes.Count(lead, []byte(`"`))%2 == 1 || bytes.Contains(lead, []byte("prompt"))
}

// keep notes the last time that a line was seen.
func keep(lines map[string]logLine, line logLine) {
	key := line.list + line.message
	if _, isKnown := lines[key]; isKnown || len(lines) < mostKept {
		lines[key] = line
	}
}

func inOrder(lines map[string]logLine) []logLine {
	return slices.SortedFunc(maps.Values(lines), func(a, b logLine) int { return cmp.Compare(a.number, b.number) })
}

// timeOf dates a line by its distance from the last one, which was written when the log last changed.
func (s *logSummary) timeOf(line logLine, logChanged time.Time) time.Time {
	last := clockOf(s.lastStamp[:])
	if last.Sub(line.clock) < -24*time.Hour { // the year changed between them
		last = last.AddDate(1, 0, 0)
	}
	return logChanged.Add(-max(last.Sub(line.clock), 0))
}

// afterPath returns the offset at which a whole path ends in a message, or -1. One of ends, or nothing, must follow it.
func afterPath(message, path, ends string) int {
	for _, spelling := range []string{path, strings.ReplaceAll(path, `\`, "/"), strings.ReplaceAll(path, `\`, `\\`)} {
		for from := 0; path != ""; {
			at := strings.Index(message[from:], spelling)
			if at < 0 {
				break
			}
			start, end := from+at, from+at+len(spelling)
			if (start == 0 || strings.IndexByte(` "'=[,/`, message[start-1]) >= 0) && (end == len(message) || strings.IndexByte(ends, message[end]) >= 0) {
				return end
			}
			from = start + 1
		}
	}
	return -1
}
