package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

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
