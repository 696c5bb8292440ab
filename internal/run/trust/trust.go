// Package trust records the folders in which the user lets the language server run hooks.
//
// Records live in the user's configuration folder, never in a workspace, which could then trust itself. Each folder
// has a file of its own, so two editors that write at once lose nothing.
package trust

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aglint/aglint/internal/base/disk"
)

const formatVersion = 1

// A Record is the user's decision about exactly one folder: it covers neither the folders above nor those below.
type Record struct {
	Folder    string `json:"folder"`    // absolute, with links resolved
	NoSandbox bool   `json:"noSandbox"` // hooks may run even on a system that has no sandbox
}

type storedRecord struct {
	Version int `json:"version"`
	Record
}

// Lookup returns a folder's record, and whether it is trusted. After an error it is not.
func Lookup(folder string) (record Record, trusted bool, err error) {
	folder, file, err := locate(folder)
	if err != nil {
		return Record{}, false, err
	}
	return read(folder, file)
}

// Grant trusts a folder, replacing any earlier record of it.
func Grant(folder string, noSandbox bool) (Record, error) {
	folder, file, err := locate(folder)
	if err != nil {
		return Record{}, err
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return Record{}, fmt.Errorf("%s is not a folder", folder)
	}
	if _, _, err := read(folder, file); err != nil {
		return Record{}, err
	}
	record := Record{Folder: folder, NoSandbox: noSandbox}
	data, err := json.MarshalIndent(storedRecord{formatVersion, record}, "", "  ")
	if err == nil {
		err = os.MkdirAll(filepath.Dir(file), 0o700)
	}
	change := disk.Change{Path: file, New: string(data) + "\n"}
	if err == nil {
		change.Old, err = disk.ReadOld(file)
	}
	if err == nil {
		err = disk.Apply(filepath.Dir(file), change)
	}
	if err != nil {
		return Record{}, fmt.Errorf("saving trust in %s: %w", folder, err)
	}
	return record, nil
}

// Revoke ends the trust in a folder, which need not exist any more, and reports whether there was any.
func Revoke(folder string) (record Record, wasTrusted bool, err error) {
	folder, file, err := locate(folder)
	if err != nil {
		return Record{}, false, err
	}
	if record, wasTrusted, err = read(folder, file); !wasTrusted {
		return record, false, err
	}
	return record, true, disk.Remove(filepath.Split(file))
}

// locate returns a folder's real path, and that of its record.
func locate(folder string) (realFolder, file string, err error) {
	config, err := os.UserConfigDir()
	if err != nil {
		return "", "", fmt.Errorf("there is no configuration folder to keep trust in: %w", err)
	}
	if realFolder, err = filepath.Abs(folder); err != nil {
		return "", "", err
	}
	realFolder = disk.RealPath(realFolder)
	name := sha256.Sum256([]byte(realFolder))
	return realFolder, filepath.Join(config, "aglint", "trust", hex.EncodeToString(name[:])+".json"), nil
}

func read(folder, file string) (Record, bool, error) {
	untrusted := Record{Folder: folder}
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return untrusted, false, nil
	}
	if err != nil {
		return untrusted, false, fmt.Errorf("reading the trust record of %s: %w", folder, err)
	}
	// A newer format may give a field another type, so its version is looked at before any error.
	var stored storedRecord
	err = json.Unmarshal(data, &stored)
	switch {
	case stored.Version > formatVersion:
		return untrusted, false, fmt.Errorf("the trust record %s has version %d, and this aglint knows version %d: upgrade aglint, or delete the file",
			file, stored.Version, formatVersion)
	case err != nil:
	case stored.Version != formatVersion:
		err = errors.New("it has no version")
	case stored.Folder != string([]rune(folder)): // as JSON stores a name that is not UTF-8
		err = fmt.Errorf("it names %q, not %q", stored.Folder, folder)
	}
	if err != nil {
		return untrusted, false, fmt.Errorf("the trust record %s is damaged (%w): delete it, and run `aglint trust` again", file, err)
	}
	return Record{Folder: folder, NoSandbox: stored.NoSandbox}, true, nil
}
