package mcp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/sandbox"
)

// try starts the server once, and reports whether it answered anything.
func (s server) try(ctx context.Context, box *sandbox.Runner, discover bool) (answered bool, _ error) {
	view, err := box.Session(ctx)
	if err != nil {
		return false, err
	}
	defer view.Close()
	command, err := s.command(ctx, view)
	if err != nil {
		return false, err
	}
	var failed *failure
	result, err := view.Converse(ctx, command, func(stdin io.Writer, stdout io.Reader) {
		c := newClient(stdin, stdout)
		s.Tools, failed = c.handshake(discover)
		answered = c.answered
	})
	if err != nil {
		return answered, errors.Join(errors.New("starting the server "+text.Quote(s.Name)), err)
	} else if s.State = model.Answered; failed == nil {
		return answered, nil
	}
	s.conclude(failed, result, command.Timeout)
	result.Stdout = []byte(failed.said)
	blocker, err := contract.View{Box: box, Session: view}.Blocker(ctx, result, s.dir())
	if excuse := s.excuse(blocker); excuse != "" {
		s.State, s.Said = model.Unchecked, excuse
	}
	return answered, err
}

func (s server) conclude(failed *failure, result sandbox.Result, waited time.Duration) {
	answer := contract.AnswerOf(result, waited)
	s.State, s.Said, s.Ending = failed.state, cmp.Or(failed.said, answer.Cause()), answer.Failure()
	if failed.state == model.Ended && result.TimedOut {
		if s.State, s.Waited = model.Silent, waited; waited == s.ownTimeout() {
			s.State = model.TimedOut
		}
	}
}

// fetchers download a package or an image before they start it. A sandbox has neither the network nor their caches.
var fetchers = []string{"npx", "bunx", "pnpx", "pnpm", "yarn", "npm", "uvx", "uv", "pipx", "docker", "podman", "deno", "go", "dnx", "jbang", "mcp-remote"}

// excuse says why a failure may be the sandbox's doing, or returns "".
func (s server) excuse(blocker *model.Blocker) string {
	// A global server's packages may lie in a folder that the sandbox does not show.
	if blocker != nil && (!blocker.Absent || s.isGlobal() && len(s.Server.Scripts) > 0) {
		return blocker.Cause
	}
	if s.State == model.StrayOutput {
		return ""
	}
	for _, word := range s.Server.Argv()[:min(len(s.Server.Words), 3)] { // it may follow "cmd /c"
		if name := strings.TrimSuffix(filepath.Base(word), filepath.Ext(word)); slices.Contains(fetchers, name) {
			return name + " may need the network or its own cache, and the sandbox has neither"
		}
	}
	if s.isGlobal() && len(s.scripts()) < len(s.Server.Scripts) {
		return "its script has a relative path, and where Antigravity starts a global server is not known"
	}
	for word := range strings.FieldsFuncSeq(s.Said, func(r rune) bool { return r != '_' && (r < 'A' || r > 'Z') && (r < '0' || r > '9') }) {
		if strings.Contains(word, "_") && len(word) > 3 && os.Getenv(word) != "" && s.Server.Node.Get("env").Get(word) == nil {
			return "it needs your variable " + word + ", which the sandbox does not pass on"
		}
	}
	return ""
}
