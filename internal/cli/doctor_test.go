package cli

import "testing"

func TestDoctorScripts(t *testing.T) { runScripts(t, "doctor") }

func TestStartServersScripts(t *testing.T) { runSandboxedScripts(t, "servers") }
