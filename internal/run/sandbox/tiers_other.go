//go:build !linux && !darwin

package sandbox

func systemTiers() []Tier                 { return nil }
func checkTier(Tier) error                { return nil }
func describeTier(Tier) string            { return noIsolation }
func cloneFile(_, _ string) bool          { return false }
func isolate(s *setup) (isolation, error) { return newCopied(s) }
