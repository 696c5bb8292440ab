package sandbox

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
)

func TestNoSandboxNeedsAnOptIn(t *testing.T) {
	opts := Options{Workspace: testenv.Dir(t, map[string]string{"file": "old"})}
	_, err := newRunner(t.Context(), opts, nil, defaultLimits())
	if unavailable := (*UnavailableError)(nil); !errors.As(err, &unavailable) || !strings.Contains(err.Error(), "--no-sandbox") {
		t.Fatalf("got %v", err)
	}

	opts.NoSandbox = true
	r, err := New(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	s, err := r.Session(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	result, err := s.Run(t.Context(), Command{Shell: "echo new>file"})
	seen, _ := s.ReadFile(t.Context(), "file")
	if err != nil || !strings.HasPrefix(string(seen), "new") || testenv.Read(t, opts.Workspace, "file") != "old" {
		t.Errorf("the copy holds %q after %+v, %v", seen, result, err)
	}
	if !strings.HasPrefix(r.Describe(), "no sandbox") {
		t.Errorf("Describe() = %s", r.Describe())
	}
}

func TestNoUsableTemporaryFolderIsNamedAsTheCause(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "absent")
	_, err := chooseFolder([]string{absent})
	if _, ok := errors.AsType[*UnavailableError](err); !ok || !strings.Contains(err.Error(), absent) {
		t.Errorf("got %v", err)
	}
}

func TestWorkspaceMustBeAFolder(t *testing.T) {
	for _, workspace := range []string{"", filepath.Join(t.TempDir(), "absent")} {
		if _, err := New(t.Context(), Options{Workspace: workspace}); err == nil || !strings.Contains(err.Error(), "not a folder") {
			t.Errorf("%q gave %v", workspace, err)
		}
	}
}
