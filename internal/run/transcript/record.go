package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
)

// A record is one line of a log of either product.
type record struct {
	line    int
	typ     string
	step    stepFields
	session sessionFields
	foreign string // names the format, if it is one that we know and do not read
}

func (r *record) read(s *scanner) bool {
	*r = record{line: s.line, step: r.step.emptied()}
	return s.object(func(key string) {
		switch key {
		case "type":
			r.typ = s.name()
		case "payload":
			r.foreign = "a Codex session"
		case "step_update":
			r.foreign = "the stream-json output of agy"
		default:
			r.step.read(s, key, r.typ)
			r.session.read(s, key)
		}
	})
}

// ErrNotTranscript is wrapped by the error for a file that holds no step of any known format.
var ErrNotTranscript = errors.New("is not an Antigravity or Claude Code transcript")

// readRecords passes each line that is a JSON object to use, which reports whether it was a step.
// It returns the other lines as gaps.
func readRecords(source io.Reader, path string, use func(*record) bool) ([]Gap, error) {
	var (
		s       = newScanner(source)
		bad     = badLines{path: path}
		r       record
		anyStep bool
		why     string
	)
	if c := s.peek(); c == 0xFF || c == 0xFE {
		return nil, fmt.Errorf("%s %w: it is not UTF-8 (perhaps UTF-16); save it as UTF-8", path, ErrNotTranscript)
	}
	const patience = 1000 // bad lines before any step
	for s.startLine() && (anyStep || bad.count < patience) {
		isObject := r.read(s)
		valid, terminated := s.endLine()
		switch {
		case !valid && !terminated:
			bad.add(r.line, unfinished)
		case !valid || !isObject:
			bad.add(r.line, "the line is corrupt (not a JSON object)")
		case use(&r):
			anyStep = true
			if r.step.malformed || r.session.message.malformed {
				bad.add(r.line, "the line has a tool call that cannot be read")
			}
		case r.foreign != "":
			why = "it looks like " + r.foreign
		default:
			why = cmp.Or(why, "no line is a step or a message")
		}
	}
	if err := s.readError(); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	if !anyStep {
		if bad.count > 0 {
			why = cmp.Or(why, "a transcript has one JSON object on each line")
		}
		return nil, fmt.Errorf("%s %w: %s", path, ErrNotTranscript, cmp.Or(why, "it is empty"))
	}
	if last := len(bad.gaps) - 1; last >= 0 && bad.lastLine == r.line {
		bad.gaps[last].Lines = 0 // The log was cut off, and any number of steps may have followed.
	}
	return bad.gaps, nil
}

const unfinished = "the last line is unfinished"

// badLines lists the first few unreadable lines, and counts the rest.
type badLines struct {
	path            string
	gaps            []Gap
	count, lastLine int
}

func (b *badLines) add(line int, reason string) {
	const listed = 20
	b.count, b.lastLine = b.count+1, line
	if b.count <= listed+1 {
		b.gaps = append(b.gaps, Gap{Path: b.path, Line: line, Reason: reason, Lines: 1})
		return
	}
	last := &b.gaps[listed]
	last.Lines++
	last.Reason = fmt.Sprintf("this line and %d later ones are corrupt", last.Lines-1)
}

// readArgs reads an object of arguments. It also reports whether every value was a string.
func readArgs(s *scanner) (args []Arg, allStrings, ok bool) {
	allStrings = true
	if s.next() == 'n' {
		s.skip()
		return nil, true, true
	}
	ok = s.object(func(key string) {
		isString := s.next() == '"'
		allStrings = allStrings && isString
		args = append(args, Arg{Name: key, Text: s.text(maxValue), IsJSON: !isString})
	})
	return args, allStrings, ok
}

// readCount consumes the value of a token count, under either product's name. It leaves any other key alone.
func readCount(s *scanner, key string, into **Tokens) {
	if !strings.HasSuffix(key, "_tokens") {
		return
	}
	n, ok := s.integer()
	if !ok || n < 0 {
		return
	}
	switch key {
	case "input_tokens":
		*into = (*into).plus(&Tokens{Input: n})
	case "output_tokens":
		*into = (*into).plus(&Tokens{Output: n})
	case "cache_read_tokens", "cache_read_input_tokens":
		*into = (*into).plus(&Tokens{CacheRead: n})
	case "cache_write_tokens", "cache_creation_input_tokens":
		*into = (*into).plus(&Tokens{CacheWrite: n})
	}
}
