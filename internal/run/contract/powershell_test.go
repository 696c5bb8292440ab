package contract

import (
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

func TestPowerShellHooksRunWithPwsh(t *testing.T) {
	testenv.Program(t, "pwsh")
	const guard = `$call = [Console]::In.ReadToEnd() | ConvertFrom-Json
@{decision = "deny"; reason = (Join-Path $env:USERPROFILE $call.toolCall.name)} | ConvertTo-Json`
	const strict = "$ErrorActionPreference = 'Stop'\n"
	for name, c := range map[string]struct{ script, want string }{
		"valid":               {guard, "deny"},
		"crash":               {strict + "$null.Trim()", "line 2: You cannot call a method on a null-valued expression."},
		"cmdlet of Windows's": {strict + "Get-CimInstance Win32_Process", `"Get-CimInstance" is not installed here`},
	} {
		t.Run(name, func(t *testing.T) {
			f := loadOne(t, antigravity.PreToolUse, "", `powershell.exe -NoProfile -WindowStyle Hidden -ExecutionPolicy Bypass -File .\hooks\a.ps1`,
				map[string]string{"hooks/a.ps1": c.script})
			run := f.chain(t, Input{Event: antigravity.PreToolUse}).Runs[0]
			got := run.Reply.Decision
			if run.Blocked() {
				got = run.BlockedBy.Cause
			} else if at := f.sources().placeIn(run.Stderr); at != nil && at.Line == 2 {
				got = "line 2: " + run.Cause()
			}
			if !strings.Contains(got, c.want) {
				t.Errorf("got %q, want %q; stderr:\n%s", got, c.want, run.Stderr)
			}
		})
	}
}
