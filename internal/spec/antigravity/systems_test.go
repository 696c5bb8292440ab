package antigravity

import (
	"testing"

	"github.com/aglint/aglint/internal/base/tree"
)

func TestAPlatformThatIsOnlyADefaultGetsANote(t *testing.T) {
	for program, lacking := range map[string]string{"tac": Darwin, "powershell": Linux} {
		target, want := &Target{Platforms: []string{lacking}}, tree.Note
		if lacking == ThisSystem {
			want = tree.Warning
		}
		if _, system, level := target.Gap(program, nil); system != lacking || level != want {
			t.Errorf("by default, %s on %q has the level %v, not %v", program, system, level, want)
		}
		target.PlatformsChosen = true
		if _, _, level := target.Gap(program, nil); level != tree.Warning {
			t.Errorf("with %s chosen, %s has the level %v", lacking, program, level)
		}
	}
	if gap, _, _ := DefaultTarget().Gap("osascript", nil); gap != nil {
		t.Error("a desktop program is reported although no platforms were chosen")
	}
}
