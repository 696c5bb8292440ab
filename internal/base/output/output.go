// Package output writes for a terminal or another program: colours, JSON, and text that a CI log will not obey.
package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"unicode/utf8"
)

// Inert keeps text from being taken for a workflow command of GitHub Actions. It puts a space into
// "::" at the start of a line, and into the older form "##[" anywhere.
type Inert struct {
	Out io.Writer

	mu     sync.Mutex
	begun  bool    // the line has more than white space and one colon
	recent [2]byte // the last two bytes
}

func (w *Inert) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	safe := make([]byte, 0, len(p))
	for _, c := range p {
		isSecondColon := c == ':' && w.recent[1] == ':' && !w.begun
		if isSecondColon || c == '[' && w.recent == [2]byte{'#', '#'} {
			safe = append(safe, ' ')
		}
		// The runner skips any white space, and beyond ASCII a byte may be part of one.
		w.begun = c != '\n' && c != '\r' && (w.begun || isSecondColon || c > ' ' && c != ':' && c < utf8.RuneSelf)
		safe, w.recent = append(safe, c), [2]byte{w.recent[1], c}
	}
	if _, err := w.Out.Write(safe); err != nil {
		return 0, err
	}
	return len(p), nil
}

// JSON writes any value as indented JSON. The controls that a terminal obeys are escaped, those beyond ASCII too.
func JSON(w io.Writer, value any) error {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	data := bytes.ReplaceAll(buffer.Bytes(), []byte("##["), []byte(`#\u0023[`)) // so that Inert leaves the value alone
	if bytes.IndexByte(data, 0xC2) >= 0 || bytes.IndexByte(data, 0x7F) >= 0 {
		for r := rune(0x7F); r < 0xA0; r++ {
			data = bytes.ReplaceAll(data, []byte(string(r)), fmt.Appendf(nil, `\u%04x`, r))
		}
	}
	_, err := w.Write(data)
	return err
}
