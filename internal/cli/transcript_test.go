package cli

import "testing"

func TestTranscriptScripts(t *testing.T) { runScripts(t, "transcript") }
