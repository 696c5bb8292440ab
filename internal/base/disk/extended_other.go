//go:build unix && !linux && !darwin

package disk

func copyExtended(_, _ int) error { return nil }
