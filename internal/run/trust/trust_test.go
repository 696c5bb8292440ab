package trust

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
)

// newProject returns a folder to trust, and where format version 1 keeps its record.
func newProject(t *testing.T) (folder, file string) {
	t.Helper()
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		t.Fatal(err)
	}
	folder = testenv.Dir(t, map[string]string{"sub/file": ""})
	return folder, filepath.Join(config, "aglint", "trust", fmt.Sprintf("%x.json", sha256.Sum256([]byte(folder))))
}

func grant(t *testing.T, folder string, noSandbox bool) {
	t.Helper()
	if _, err := Grant(folder, noSandbox); err != nil {
		t.Error(err)
	}
}

func wantTrust(t *testing.T, folder string, want, wantNoSandbox bool) {
	t.Helper()
	record, trusted, err := Lookup(folder)
	if err != nil || trusted != want || record.NoSandbox != wantNoSandbox {
		t.Errorf("Lookup(%s) = %+v, %v, %v; want trusted %v, noSandbox %v", folder, record, trusted, err, want, wantNoSandbox)
	}
}

func TestGrantAndRevoke(t *testing.T) {
	folder, _ := newProject(t)
	wantTrust(t, folder, false, false)
	grant(t, folder, true)
	wantTrust(t, folder, true, true)
	grant(t, folder, false)
	wantTrust(t, folder, true, false)
	wantTrust(t, filepath.Join(folder, "sub"), false, false)
	wantTrust(t, filepath.Dir(folder), false, false)

	if err := os.RemoveAll(folder); err != nil {
		t.Fatal(err)
	}
	for _, want := range []bool{true, false} {
		if _, was, err := Revoke(folder); err != nil || was != want {
			t.Errorf("Revoke = %v, %v; want %v", was, err, want)
		}
	}
	wantTrust(t, folder, false, false)
}

func TestOnlyAFolderIsTrusted(t *testing.T) {
	folder, _ := newProject(t)
	for _, name := range []string{"sub/file", "absent"} {
		if _, err := Grant(filepath.Join(folder, name), false); err == nil || !strings.Contains(err.Error(), "not a folder") {
			t.Errorf("Grant(%s) = %v", name, err)
		}
	}
}

func TestTrustFollowsTheFolderNotTheLink(t *testing.T) {
	folder, _ := newProject(t)
	link := filepath.Join(t.TempDir(), "link")
	testenv.Link(t, folder, link)
	grant(t, link, false)
	wantTrust(t, folder, true, false)
	if os.Remove(link) != nil || os.Symlink(t.TempDir(), link) != nil {
		t.Fatal("cannot repoint the link")
	}
	wantTrust(t, link, false, false)
}

func TestFormatVersion1(t *testing.T) {
	folder, file := newProject(t)
	text := "{\n  \"version\": 1,\n  \"folder\": " + strconv.Quote(folder) + ",\n  \"noSandbox\": true\n}\n"
	grant(t, folder, true)
	if got := testenv.Read(t, file); got != text {
		t.Errorf("wrote %s, want %s", got, text)
	}
	testenv.Write(t, filepath.Dir(file), map[string]string{filepath.Base(file): strings.Replace(text, "true", `false, "later": 1`, 1)})
	wantTrust(t, folder, true, false)
}

func TestUnreadableRecordIsReportedAndKept(t *testing.T) {
	for text, want := range map[string]string{
		``:                                  "is damaged",
		`{"version": 1, "fol`:               "is damaged",
		`{}`:                                "no version",
		`{"version": 1, "folder": "/else"}`: `names "/else"`,
		`{"folder": [], "version": 2}`:      "upgrade aglint",
	} {
		folder, file := newProject(t)
		testenv.Write(t, filepath.Dir(file), map[string]string{filepath.Base(file): text})
		_, trusted, lookupErr := Lookup(folder)
		_, grantErr := Grant(folder, false)
		_, _, revokeErr := Revoke(folder)
		for _, err := range []error{lookupErr, grantErr, revokeErr} {
			if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), file) {
				t.Errorf("for %q got %v, want the file's name and %q", text, err, want)
			}
		}
		if trusted || testenv.Read(t, file) != text {
			t.Errorf("%q was trusted or overwritten", text)
		}
	}
}

func TestSimultaneousGrantsAreAllKept(t *testing.T) {
	_, file := newProject(t)
	var folders []string
	var granting sync.WaitGroup
	for range 8 {
		folder := t.TempDir()
		folders = append(folders, folder)
		granting.Go(func() { grant(t, folder, false) })
	}
	granting.Wait()
	for _, folder := range folders {
		wantTrust(t, folder, true, false)
	}
	if entries, _ := os.ReadDir(filepath.Dir(file)); len(entries) != len(folders) {
		t.Errorf("the store holds %v", entries)
	}
}
