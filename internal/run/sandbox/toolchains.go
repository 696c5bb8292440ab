package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
)

// systemPaths lists what every program needs. /etc is not shown whole: root could read its keys and passwords.
func systemPaths() []string {
	switch runtime.GOOS {
	case "windows":
		return nil
	case "darwin":
		return macPaths(resolved("/var/db/xcode_select_link"))
	}
	paths := strings.Fields(`/usr /bin /sbin /lib /lib32 /lib64 /libx32 /nix/store /gnu/store
		/sys/devices/system/cpu /sys/kernel/mm/transparent_hugepage
		/etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/pki/ca-trust /etc/pki/tls/certs /etc/pki/tls/openssl.cnf`)
	names := strings.Fields(`alternatives ld.so.cache ld.so.conf ld.so.conf.d passwd group nsswitch.conf hosts localtime
		timezone os-release debian_version locale.alias mime.types services protocols magic terminfo shells profile
		bash.bashrc zsh ca-certificates crypto-policies perl R mono`)
	versioned := []string{"python", "java", "php", "ld-musl"}
	entries, _ := os.ReadDir("/etc") // without it, there is nothing to show
	for _, d := range entries {
		name := d.Name()
		if slices.Contains(names, name) || slices.ContainsFunc(versioned, func(p string) bool { return strings.HasPrefix(name, p) }) {
			paths = append(paths, "/etc/"+name)
		}
	}
	return paths
}

// macPaths includes Homebrew even when it is not on PATH, as in an editor started from the Dock, since scripts name
// its interpreters in their first line. python.org's Python is in /Library/Frameworks. /usr/bin/python3 and
// /usr/bin/git only hand over to the selected developer folder, which may be deep in a copy of Xcode.
func macPaths(developerFolder string) []string {
	paths := strings.Fields(`/usr /bin /sbin /System/Library /System/iOSSupport /System/Cryptexes /System/Volumes/Preboot/Cryptexes
		/Library/Apple /Library/Developer /Library/Frameworks /Library/Java /Library/Perl /Library/Python /Library/Ruby
		/Library/Preferences/Logging /Library/Preferences/com.apple.dt.Xcode.plist
		/Applications/Xcode.app /nix/store /var/select /var/db/dyld /var/db/timezone /var/db/xcode_select_link
		/etc/localtime /etc/passwd /etc/group /etc/hosts /etc/ssl /etc/services /etc/protocols
		/etc/profile /etc/bashrc /etc/zshenv /etc/zprofile /etc/paths /etc/paths.d`)
	for part := range strings.FieldsSeq("bin sbin lib libexec opt share Cellar Frameworks etc/openssl@3 etc/ca-certificates") {
		paths = append(paths, "/opt/homebrew/"+part)
	}
	if xcode, ok := strings.CutSuffix(developerFolder, ".app/Contents/Developer"); ok {
		paths = append(paths, xcode+".app")
	}
	return paths
}

// addPathEntry shows a folder on PATH, and what its programs need.
func (e *exposure) addPathEntry(entry string) {
	if !filepath.IsAbs(entry) {
		e.path = append(e.path, entry) // it means a folder of the view, not of the place where aglint started
		return
	}
	entry = filepath.Clean(entry)
	dir, _, ok := followLinks(entry)
	if !ok || e.isBroad(dir) && dir != e.workspace || slices.Contains(e.path, entry) {
		return
	}
	e.path = append(e.path, entry)
	if disk.Contains(dir, e.workspace) {
		return // a folder of projects, not of programs
	}
	e.show(entry)
	if e.inView(dir) {
		e.showPython(filepath.Join(dir, "python"))
		return
	}
	e.showInstallation(dir)
	if !e.firstVisit("links in " + dir) {
		return
	}
	entries, _ := os.ReadDir(dir) // an unreadable folder has no links to follow
	for _, d := range entries {
		if d.Type() == fs.ModeSymlink {
			e.showLinkedProgram(dir, d.Name())
		}
	}
}

func (e *exposure) firstVisit(key string) bool {
	first := !e.seen[key]
	e.seen[key] = true
	return first
}

func (e *exposure) showLinkedProgram(dir, name string) {
	path := filepath.Join(dir, name)
	if dir == "/usr/bin" || dir == "/usr/sbin" {
		// Their hundreds of links stay within the system, but for a few that lead to /opt and the like.
		if target, _ := os.Readlink(path); !filepath.IsAbs(target) || e.shows(target) {
			return
		}
	}
	e.showProgram(path)
}

// showProgram shows an executable, the links that lead to it, and the installations that they are part of.
func (e *exposure) showProgram(path string) {
	path, _ = filepath.Abs(path) // on failure it is empty, and not found
	target, links, ok := followLinks(path)
	if info, err := os.Stat(target); !ok || err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
		return
	}
	if packages, _, ok := strings.Cut(target, separator+"node_modules"+separator); ok {
		e.show(filepath.Join(packages, "node_modules"))
	}
	if exists(target + ".dll") { // a .NET program, such as Microsoft's pwsh, lies among its libraries
		e.show(filepath.Dir(target))
	}
	e.showInstallation(filepath.Dir(target))
	for _, l := range links {
		if dir := filepath.Dir(l.Path); !e.inView(dir) && exists(dir, "..", "pyvenv.cfg") {
			e.showInstallation(dir)
		}
	}
	e.show(path)
}

// showPython follows a link that the workspace made, and so only to what is plainly a Python installation.
func (e *exposure) showPython(path string) {
	target := resolved(path)
	libraries, _ := fs.Glob(os.DirFS(filepath.Dir(filepath.Dir(target))), "lib*/py*/os.py") // the pattern is valid
	if len(libraries) > 0 && strings.HasPrefix(filepath.Base(target), "py") {
		e.showProgram(path)
	}
}

// showVirtualEnvironments finds those at the top of the workspace, or one level down in a hidden folder.
func (e *exposure) showVirtualEnvironments() {
	configs, _ := fs.Glob(os.DirFS(e.workspace), "*/pyvenv.cfg") // the patterns are valid
	nested, _ := fs.Glob(os.DirFS(e.workspace), "[._]agent*/*/pyvenv.cfg")
	for _, config := range append(configs, nested...) {
		if dir := filepath.Join(e.workspace, filepath.Dir(config)); e.inView(dir) {
			e.showPython(filepath.Join(dir, "bin", "python"))
		}
	}
}

// showInstallation shows what belongs with a folder of programs. It names the parts, rather than show the parent,
// because ~/.local, ~/.cargo or a project with a bin folder also hold things that are not a toolchain.
func (e *exposure) showInstallation(bin string) {
	prefix := filepath.Dir(bin)
	if e.inView(bin) || !e.firstVisit(bin) {
		return
	}
	switch filepath.Base(bin) {
	case "shims":
		e.showVersionManager(prefix)
	case "bin", "sbin", "condabin":
		e.show(bin)
		if e.isHome(prefix) || holdsAny(prefix, e.homes) {
			return
		}
		for _, part := range installationParts(prefix) {
			e.show(filepath.Join(prefix, part))
		}
		e.showCompanions(prefix)
	}
}

func installationParts(prefix string) []string {
	parts := []string{"lib", "lib64", "libexec", "include", "share", "pyvenv.cfg"}
	for _, kind := range [][]string{ // the first part tells the kind
		{"pkg/tool", "pkg", "src", "api", "VERSION", "go.env"},      // Go
		{"release", "conf", "jmods", "jre"},                         // a JDK
		{"Cellar", "opt", "Frameworks", "Library", "etc/openssl@3"}, // Homebrew
		{"powershell/pwsh.dll", "powershell"},                       // conda's PowerShell
		{"conda-meta", "bin", "ssl"},                                // conda
		{"tools/image", "tools"},                                    // Volta
		{"gems", "specifications", "extensions"},                    // a gem home
		{"Python", "Resources"},                                     // a macOS framework
	} {
		if exists(prefix, kind[0]) {
			parts = append(parts, kind...)
		}
	}
	return parts
}

// showVersionManager shows the root of pyenv, rbenv, asdf, mise or the like, whose shims run programs from all over it.
func (e *exposure) showVersionManager(root string) {
	if !exists(root, "versions") && !exists(root, "installs") {
		return
	}
	e.show(root)
	if e.pyenv == "" && hasPlainShims(root) {
		e.pyenv = root
	}
	switch name := strings.TrimPrefix(filepath.Base(root), "."); name {
	case "pyenv", "rbenv", "nodenv", "goenv", "jenv":
		e.setVariable(strings.ToUpper(name)+"_ROOT", root)
	case "asdf", "mise":
		e.setVariable(strings.ToUpper(name)+"_DATA_DIR", root)
		for _, home := range e.homes {
			e.show(filepath.Join(home, ".tool-versions"))
		}
	}
}

// showCompanions points toolchains at files that they would look for in the home folder.
func (e *exposure) showCompanions(prefix string) {
	switch {
	case exists(prefix, "bin", "rustup"):
		home := os.Getenv("RUSTUP_HOME")
		if home == "" {
			home = filepath.Join(filepath.Dir(prefix), ".rustup")
		}
		if exists(home, "toolchains") {
			e.show(home)
			e.setVariable("RUSTUP_HOME", home)
		}
	case exists(prefix, "tools", "image"):
		e.setVariable("VOLTA_HOME", prefix)
	}
	// Where `pip install --user` puts modules: ~/.local, or ~/Library/Python/3.x on macOS.
	if filepath.Base(prefix) == ".local" || strings.HasSuffix(filepath.Dir(prefix), "/Library/Python") {
		e.setVariable("PYTHONUSERBASE", prefix)
	}
}

// showUserModules covers `pip install --user` of a library, which puts nothing on PATH.
func (e *exposure) showUserModules() {
	for _, home := range e.homes {
		for _, pattern := range []string{".local/lib/python*", "Library/Python/*/lib"} {
			dirs, _ := fs.Glob(os.DirFS(home), pattern) // the patterns are valid
			for _, dir := range dirs {
				e.show(filepath.Join(home, dir))
			}
		}
	}
}

// setVariable keeps the first value, as PATH prefers its first entry.
func (e *exposure) setVariable(name, value string) {
	if e.firstVisit("$" + name) {
		e.variables = append(e.variables, name+"="+value)
	}
}
