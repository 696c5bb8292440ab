//go:build unix

package sandbox

import (
	"errors"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
)

func TestALevelThatDoesNotIsolateRunsNoHook(t *testing.T) {
	testenv.Shell(t)
	// Level None, when the user did not ask for it, stands for a sandbox that starts and confines nothing.
	_, err := newRunner(t.Context(), Options{Workspace: t.TempDir()}, []Level{None}, defaultLimits())
	if _, ok := errors.AsType[*UnavailableError](err); !ok || !strings.Contains(err.Error(), "wrote outside") || !strings.Contains(err.Error(), "--no-sandbox") {
		t.Errorf("got %v", err)
	}
}

func TestEachLevelPassesItsOwnTest(t *testing.T) {
	isolating(t, func(t *testing.T, level Level) {
		r := forceLevel(t, level, Options{Workspace: t.TempDir()}, defaultLimits())
		proven.Delete(level)
		must(t, r.prove(t.Context()))
	})
}

func TestOfferNamesTheLevelInUse(t *testing.T) {
	workspace := t.TempDir()
	offered, err := Offer(t.Context(), workspace)
	must(t, err)
	if (offered.Level != None) != Available(t.Context(), workspace) || offered.Description == "" || offered.Level != Namespaces && offered.Level != Seatbelt && offered.Advice == "" {
		t.Errorf("got %+v", offered)
	}
}
