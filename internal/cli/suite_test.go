package cli

import "testing"

func TestSuiteScripts(t *testing.T) { runScripts(t, "suite") }
