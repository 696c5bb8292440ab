package watch

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/aglint/aglint/internal/base/testenv"
)

// watching changes into a new folder, and watches it and its folder a.
func watching(t *testing.T, files map[string]string) *Watcher {
	t.Helper()
	root := testenv.Dir(t, files)
	t.Chdir(root)
	w, err := New()
	must(t, err)
	t.Cleanup(func() { w.Close() })
	w.Add(root)
	w.Add(filepath.Join(root, "a"))
	return w
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, names ...string) {
	t.Helper()
	for _, name := range names {
		testenv.Write(t, ".", map[string]string{name: "new"})
	}
}

// wantChanges receives until all the wanted paths have come, and fails if one of the unwanted does. A busy machine
// may split a burst, so the batches are not counted.
func wantChanges(t *testing.T, w *Watcher, want []string, unwanted ...string) {
	t.Helper()
	root, err := os.Getwd()
	must(t, err)
	for len(want) > 0 {
		select {
		case batch := <-w.Batches():
			must(t, w.Err())
			for _, path := range batch.Paths {
				name, _ := filepath.Rel(root, path)
				name = filepath.ToSlash(name)
				if slices.Contains(unwanted, name) {
					t.Errorf("%s was reported", name)
				}
				want = slices.DeleteFunc(want, func(w string) bool { return w == name })
			}
		case <-time.After(20 * time.Second):
			t.Fatalf("%v were not reported", want)
		}
	}
}

func TestSavingByRenameIsSeenEachTime(t *testing.T) {
	w := watching(t, map[string]string{"a/hooks.json": "old"})
	for range 2 {
		write(t, "a/.hooks.json.swp", "a/#hooks.json#", "a/temporary")
		must(t, os.Rename("a/hooks.json", "a/hooks.json~"), os.Rename("a/temporary", "a/hooks.json"))
		wantChanges(t, w, []string{"a/hooks.json"}, "a/.hooks.json.swp", "a/#hooks.json#", "a/hooks.json~")
	}
	must(t, os.Remove("a/hooks.json"))
	wantChanges(t, w, []string{"a/hooks.json"})
}

func TestFileThatCameAndWentIsLeftOut(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"made": ""})
	made, removed := filepath.Join(dir, "made"), filepath.Join(dir, "removed")
	seen := filepath.Join(dir, "seen") // a busy machine split its save in two
	b := burst{changed: map[string]bool{made: true, removed: false}, before: []string{seen}}
	b.add(seen, true)
	b.add(filepath.Join(dir, "temporary"), true)
	if got := b.lasting(); !slices.Equal(got, []string{made, removed, seen}) {
		t.Errorf("got %v", got)
	}
}

func TestAMovedFolderIsNotReportedUnderItsOldName(t *testing.T) {
	w := watching(t, map[string]string{"a/file": ""})
	must(t, os.Rename("a", "z"))
	wantChanges(t, w, []string{"a", "z"})
	write(t, "z/file", "last")
	wantChanges(t, w, []string{"last"}, "a/file")
}

func TestAMissingFolderIsWatchedFromAbove(t *testing.T) {
	w := watching(t, map[string]string{"tools/gate.sh": ""})
	dir, err := filepath.Abs("tools/not/yet")
	must(t, err)
	w.Add(dir)
	write(t, "tools/not/yet/file", "tools/gate.sh")
	wantChanges(t, w, []string{"tools/not", "tools/gate.sh"}, "tools/not/yet/file")
}

func TestChangesWaitForABusyReceiver(t *testing.T) {
	w := watching(t, nil)
	write(t, "first")
	time.Sleep(2 * quietTime)
	write(t, "second")
	wantChanges(t, w, []string{"first", "second"})
	must(t, w.Close())
	for batch := range w.Batches() { // it must end
		t.Log(batch)
	}
}
