package sandbox

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// pyenv's shim starts a dozen shells to choose a Python, which costs several times what a hook does. A shortcut
// stands just before it on PATH and makes the same choice with sh's built-in commands. Whatever is not the plain name
// of an installed version is left to the shim.
const pyenvShortcut = `#!/bin/sh
export PYENV_ROOT=@ROOT@
_pyenv_version=$PYENV_VERSION _pyenv_dir=$PWD
if [ -z "$_pyenv_version" ]; then
	while [ -n "$_pyenv_dir" ] && [ ! -f "$_pyenv_dir/.python-version" ]; do _pyenv_dir=${_pyenv_dir%/*}; done
	_pyenv_file=$_pyenv_dir/.python-version
	[ -f "$_pyenv_file" ] || _pyenv_file=$PYENV_ROOT/version
	[ -r "$_pyenv_file" ] && read -r _pyenv_version <"$_pyenv_file"
fi
_pyenv_bin=$PYENV_ROOT/versions/$_pyenv_version/bin
case $_pyenv_version in */* | .*) _pyenv_bin= ;; esac
if [ -n "$_pyenv_bin" ] && [ -z "$PYENV_DIR" ] && [ -x "$_pyenv_bin/${0##*/}" ]; then
	PATH=$_pyenv_bin:$PATH exec "$_pyenv_bin/${0##*/}" "$@"
fi
exec "$PYENV_ROOT/shims/${0##*/}" "$@"
`

// hasPlainShims reports whether root is a pyenv whose choice the shortcut can repeat. Shims that mention
// PYENV_FILE_ARG also look beside the script.
func hasPlainShims(root string) bool {
	shim, err := os.ReadFile(filepath.Join(root, "shims", "python3"))
	return err == nil && exists(root, "shims", "python") && exists(root, "libexec", "pyenv-exec") &&
		!bytes.Contains(shim, []byte("PYENV_FILE_ARG"))
}

func writePyenvShortcuts(s *setup) error {
	if s.Pyenv == "" {
		return nil
	}
	if err := os.MkdirAll(s.shortcutsBin(), 0o755); err != nil {
		return err
	}
	script := []byte(strings.Replace(pyenvShortcut, "@ROOT@", text.ShellWord(s.Pyenv), 1))
	for _, name := range []string{"python", "python3"} {
		if err := os.WriteFile(filepath.Join(s.shortcutsBin(), name), script, 0o755); err != nil {
			return err
		}
	}
	return nil
}
