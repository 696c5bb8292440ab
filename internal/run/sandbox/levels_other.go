//go:build !linux && !darwin

package sandbox

func systemLevels() []Level               { return nil }
func checkLevel(Level) error              { return nil }
func describeLevel(Level) string          { return noIsolation }
func betterSandbox(Level) string          { return "run aglint on Linux, such as in WSL 2" }
func cloneFile(_, _ string) bool          { return false }
func isolate(s *setup) (isolation, error) { return newCopied(s) }
