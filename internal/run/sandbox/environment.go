package sandbox

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Only these pass from the user's environment. They choose a language or a toolchain, and hold no secret.
const (
	passedSettings = `LANG LANGUAGE LC_ALL LC_CTYPE LC_COLLATE LC_MESSAGES LC_NUMERIC LC_TIME TZ USER LOGNAME SHELL
		PYENV_VERSION RBENV_VERSION NODENV_VERSION RUSTUP_TOOLCHAIN PYTHONUTF8 PYTHONIOENCODING`
	passedPaths = `PYENV_ROOT RBENV_ROOT NODENV_ROOT ASDF_DIR ASDF_DATA_DIR GOROOT JAVA_HOME DOTNET_ROOT DEVELOPER_DIR
		VIRTUAL_ENV CONDA_PREFIX PYTHONPATH NODE_PATH GEM_HOME GEM_PATH LD_LIBRARY_PATH LOCALE_ARCHIVE`
	passedOnWindows = `SystemRoot SystemDrive windir ComSpec PATHEXT OS USERNAME PROCESSOR_ARCHITECTURE
		NUMBER_OF_PROCESSORS ProgramData ProgramFiles ProgramFiles(x86) ProgramW6432`
)

// environment returns the variables that every command of a session gets. Of two with one name, the later counts.
func (e *exposure) environment(s *setup) []string {
	var env []string
	for _, name := range strings.Fields(passedSettings) {
		env = passVariable(env, name)
	}
	for _, name := range strings.Fields(passedPaths) {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+e.viewPathList(filepath.SplitList(value), s.Paths.Workspace))
		}
	}
	env = append(env, e.variables...)
	env = append(env,
		"PATH="+e.viewPathList(e.searchPath(s), s.Paths.Workspace),
		"HOME="+s.Paths.Home,
		"TMPDIR="+s.Paths.Tmp,
		"TMPPREFIX="+filepath.Join(s.Paths.Tmp, "zsh"),                // where zsh keeps here-documents, in place of /tmp
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", // lest pwsh itself seem to need the network
		"TERM=dumb",
		"GIT_CONFIG_SYSTEM="+s.gitConfig(),
	)
	if s.Level == Namespaces {
		env = append(env, "GIT_DISCOVERY_ACROSS_FILESYSTEM=1") // the overlay would hide a repository around it
	}
	if runtime.GOOS == "windows" {
		for _, name := range strings.Fields(passedOnWindows) {
			env = passVariable(env, name)
		}
		env = append(env, "USERPROFILE="+s.Paths.Home, "APPDATA="+s.Paths.Home, "LOCALAPPDATA="+s.Paths.Home,
			"TEMP="+s.Paths.Tmp, "TMP="+s.Paths.Tmp)
	}
	return env
}

// searchPath is PATH, with the shortcuts to pyenv's Python just before its shims.
func (e *exposure) searchPath(s *setup) []string {
	if e.pyenv == "" {
		return e.path
	}
	shims := slices.IndexFunc(e.path, func(dir string) bool {
		return filepath.Base(dir) == "shims" && resolved(filepath.Dir(dir)) == e.pyenv
	})
	if shims < 0 {
		return e.path
	}
	return slices.Insert(slices.Clone(e.path), shims, s.shortcutsBin())
}

func passVariable(env []string, name string) []string {
	if value, ok := os.LookupEnv(name); ok {
		return append(env, name+"="+value)
	}
	return env
}

func (e *exposure) viewPathList(paths []string, workspace string) string {
	mapped := make([]string, len(paths))
	for i, path := range paths {
		if mapped[i] = path; filepath.IsAbs(path) && workspace != e.workspace {
			mapped[i] = e.viewPath(path, workspace)
		}
	}
	return strings.Join(mapped, string(os.PathListSeparator))
}
