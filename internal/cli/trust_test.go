package cli

import "testing"

func TestTrustScripts(t *testing.T) { runScripts(t, "trust") }
