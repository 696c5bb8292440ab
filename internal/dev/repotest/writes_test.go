package repotest

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/testenv"
)

// Making a folder is left free, since it replaces nothing.
func TestOnlyPackageDiskWritesTheUsersFiles(t *testing.T) {
	const changes = `WriteFile|Create|CreateTemp|Rename|Chmod|Chown|Lchown|Chtimes|Symlink|Link|Truncate|CopyFS`
	direct := regexp.MustCompile(`\b(os|ioutil|syscall|unix)\.((` + changes + `|Remove|RemoveAll|Unlink)\(|O_(WRONLY|RDWR|CREAT))`)
	throughRoot := regexp.MustCompile(`\.(` + changes + `|Remove|RemoveAll)\(`)
	// The others write in temporary folders of their own, or serve tests.
	allowed := []string{
		"internal/base/disk", "internal/run/sandbox", "analysis/internal/parse/policy", "analysis/internal/syntax/python",
		"internal/base/testenv", "internal/lint/linttest", "editors",
	}
	top, checked := testenv.Top(t), 0
	err := filepath.WalkDir(top, func(path string, _ fs.DirEntry, err error) error {
		name := disk.Display(top, path)
		if slices.Contains(allowed, name) {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			src := testenv.Read(t, path)
			if checked++; direct.MatchString(src) || strings.Contains(src, "os.OpenRoot(") && throughRoot.MatchString(src) {
				t.Errorf("%s changes files itself; use disk.Apply", name)
			}
		}
		return err
	})
	if err != nil || checked == 0 {
		t.Errorf("checked %d files: %v", checked, err)
	}
}
