package permission

import (
	"path"
	"slices"
	"strings"
)

// everyday lists the starts of the commands that look at, build or test a project. A rule is suggested only for these,
// since no list of the dangerous ones could be whole. TASK stands for a name that everydayTask matches.
const everyday = `ls, cat, head, tail, wc, grep, egrep, rg, pwd, cd, echo, printf, which, file, stat, du, df, diff, cmp, cut, tr, nl, jq,
	basename, dirname, realpath, readlink, mkdir, touch, test, true, sleep, ps, uname, whoami, id, sha256sum, dir, findstr,
	get-childitem, get-content, get-item, get-location, get-process, select-string, test-path,
	pytest, jest, vitest, rspec, phpunit, tsc, eslint, prettier, ruff, mypy, pyright, flake8, pylint, black, gofmt, golangci-lint, shellcheck,
	git status, git log, git diff, git show, git blame, git grep, git ls-files, git rev-parse, git describe, git shortlog, git add, git commit, git fetch,
	go build, go test, go vet, go fmt, go list, go doc, go version, go mod tidy, cargo build, cargo check, cargo test, cargo clippy, cargo fmt, cargo doc,
	dotnet build, dotnet test, swift build, swift test, flutter analyze, flutter test, dart analyze, dart test, pip list, pip show,
	npm test, npm ci, npm ls, npm run TASK, pnpm TASK, pnpm run TASK, yarn TASK, yarn run TASK, make TASK, just TASK,
	gradle TASK, gradlew TASK, mvn TASK, docker ps, docker images, docker logs, kubectl get, kubectl describe, kubectl logs,
	terraform validate, gh pr view, gh pr list, gh pr diff, gh pr checks, gh issue view, gh issue list, gh run view, gh run list`

var (
	everydayTask = lazyRegexp(`^(build|compile|test|tests|check|verify|lint|vet|typecheck|type-check|fmt|format)([:_-][\w:-]+)?$`)
	subcommand   = lazyRegexp(`^[a-z][a-z0-9:-]*$`)
	plainWord    = lazyRegexp(`^[\w./:=@+,-]+$`)
	// destructiveWord finds what turns an everyday command into another: make build deploy, git fetch --prune.
	destructiveWord = lazyRegexp(`(?i)(^|[:_-])(force|hard|delete|remove|prune|purge|clean|reset|drop|destroy|amend|push|publish|deploy|release|install)($|[:_=-])`)
)

// everydayStarts returns the entries for the program that a word names.
func everydayStarts(program string) (starts [][]string) {
	name := strings.ToLower(path.Base(strings.ReplaceAll(program, `\`, "/")))
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
	for entry := range strings.SplitSeq(everyday, ",") {
		if first, rest, _ := strings.Cut(strings.TrimSpace(entry), " "); first == name {
			starts = append(starts, strings.Fields(rest))
		}
	}
	return starts
}

// isEveryday reports whether a command starts as one of those does, and goes on harmlessly.
func isEveryday(words []string) bool {
	args := words[1:]
	if flag, _ := programFlag(words); flag != "" {
		return false
	}
	return slices.ContainsFunc(everydayStarts(words[0]), func(start []string) bool {
		fits := func(want, word string) bool {
			return word == want || want == "TASK" && everydayTask().MatchString(word)
		}
		return len(start) == 0 ||
			len(args) >= len(start) && slices.EqualFunc(start, args[:len(start)], fits) && !slices.ContainsFunc(args, destructiveWord().MatchString)
	})
}

// kindOf returns the program, and the words after it that choose what it does.
func kindOf(words []string) []string {
	n, starts := 1, everydayStarts(words[0])
	goesOn := func(start []string) bool { return len(start) >= n && slices.Equal(start[:n-1], words[1:n]) }
	for n < len(words) && subcommand().MatchString(words[n]) && slices.ContainsFunc(starts, goesOn) {
		n++
	}
	return words[:n]
}
