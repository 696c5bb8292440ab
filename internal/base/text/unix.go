package text

import "strings"

// Unix returns s without a byte order mark and with LF for each CRLF, so that it compares alike on every system.
func Unix(s string) string { return strings.ReplaceAll(strings.TrimPrefix(s, BOM), "\r\n", "\n") }
