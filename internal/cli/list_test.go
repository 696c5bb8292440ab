package cli

import "testing"

func TestListScripts(t *testing.T) { runScripts(t, "list") }
