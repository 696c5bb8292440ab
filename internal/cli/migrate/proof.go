package migrate

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint/convert"
	"github.com/aglint/aglint/internal/lint/scaffold"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/foreign"
)

// A script gets patience for one call, and a hook gets no further call once allowance has passed.
const patience, allowance = 10 * time.Second, 60 * time.Second

// Proof is what the same calls showed of one hook, in its old shape and through the adapter.
type Proof struct {
	Hook        string       `json:"hook"`
	Calls       int          `json:"calls"`   // that were compared
	Decided     int          `json:"decided"` // of those, the ones on which the script gave a decision
	Differences []Difference `json:"differences"`
	Unheard     int          `json:"unheard"`  // objections at a moment when Antigravity takes none
	Unproved    int          `json:"unproved"` // calls that showed nothing
	Cause       string       `json:"cause,omitempty"`

	cases []scaffold.Case
}

// Difference is a call that is decided otherwise after the move.
type Difference struct {
	Call   string `json:"call"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// Prove compares each hook that the plan added. The plan must be written, and the session loaded since.
// It returns the case files to write too. The error is a *sandbox.UnavailableError if there is no sandbox.
func (p *Plan) Prove(ctx context.Context, s session.Session, noSandbox bool) (proofs []*Proof, caseFiles []disk.Change, err error) {
	root := scaffold.CustomizationFolder(s.FS(), p.Workspace)
	hooks := s.Result(filepath.Join(root, hooksFile))
	if len(p.newHooks) == 0 {
		return nil, nil, nil
	} else if hooks == nil {
		return nil, nil, &sandbox.UnavailableError{Reason: hooksFile + " is excluded from the checks", Remedy: "take it out of \"exclude\" in .aglint.yaml"}
	}
	box, err := sandbox.New(ctx, sandbox.Options{Workspace: p.Workspace, NoSandbox: noSandbox})
	if err != nil {
		return nil, nil, err
	}
	defer box.Close()
	for _, h := range contract.HandlersOf(hooks) {
		entry := convert.Behind(s.FS(), root, h.Command.Text)
		if entry == nil || !slices.Contains(p.newHooks, h.Hook.Name) {
			continue
		}
		prover := &prover{box: box, handler: h, old: oldShape{entry, foreign.Named(entry.From), h.Event}}
		var more []contract.Call
		if server, tool, ok := entry.MCPExample(); ok {
			more = []contract.Call{{Tool: mcpTool, Args: map[string]any{"ServerName": server, "ToolName": tool}}}
		}
		proof, err := prover.prove(ctx, contract.Samples(h, hooks.Target, contract.SourcesOf(h, s.FS()), noSandbox, more...))
		if err != nil {
			return nil, nil, err
		}
		proofs = append(proofs, proof)
		file := filepath.Join(root, "hooks", h.Hook.Name+".agtest.yaml")
		if len(proof.cases) > 0 && !s.FS().Stat(file).Exists() {
			content, err := scaffold.CaseFile(proof.cases...)
			if err != nil {
				return nil, nil, err
			}
			heading := "# Calls that the script decided alike in " + prover.old.product.Name + "'s shape and through the adapter.\n"
			caseFiles = append(caseFiles, disk.Change{Path: file, New: heading + content})
		}
	}
	return proofs, caseFiles, nil
}

type prover struct {
	box     *sandbox.Runner
	handler contract.Handler
	old     oldShape
	tooSlow atomic.Bool
}

// comparison is one call, run both ways.
type comparison struct {
	probe   *model.Probe // with the adapter's answer
	meaning string       // of the script in its old shape; "" if its product would not have run it
	cause   string       // why the call shows nothing, or ""
}

func (p *prover) prove(ctx context.Context, samples []contract.Sample) (*Proof, error) {
	proof := &Proof{Hook: p.handler.Hook.Name, Differences: []Difference{}}
	for _, pattern := range append(slices.Collect(maps.Values(p.old.Only)), p.old.Matcher) {
		if _, err := regexp.Compile(pattern); err != nil {
			proof.Unproved, proof.Cause = len(samples), "its matcher uses look-around, which aglint cannot test"
			return proof, nil
		}
	}
	results, deadline := make([]comparison, len(samples)), time.Now().Add(allowance)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(contract.NewSlots().Count)
	for i, sample := range samples {
		group.Go(func() (err error) {
			if results[i].cause = "it is too slow to be given every call"; !p.tooSlow.Load() && time.Now().Before(deadline) {
				results[i], err = p.compare(ctx, sample)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var agreed []*model.Probe
	for _, result := range results {
		if p.count(proof, result) {
			agreed = append(agreed, result.probe)
		}
	}
	if proof.Calls > 0 {
		proof.cases = casesOf(p.handler.Handler, agreed)
	}
	return proof, nil
}

// count adds a comparison, and reports whether both sides agree.
func (p *prover) count(proof *Proof, c comparison) bool {
	if c.cause != "" {
		proof.Unproved, proof.Cause = proof.Unproved+1, cmp.Or(proof.Cause, text.Mask(c.cause))
		return false
	}
	before, after := p.old.decision(c.meaning), c.probe.Reply.Decision
	if slices.Contains([]string{antigravity.NoDecision, antigravity.Allow, antigravity.LetStop}, after) {
		after = ""
	}
	if c.meaning != "" || after != "" {
		proof.Calls++
	}
	if before != "" {
		proof.Decided++
	} else if c.meaning == refuses {
		proof.Unheard++
	}
	if broken := c.probe.Broken(); broken != "" {
		after = "the adapter " + broken + ": " + text.Mask(c.probe.Cause())
	}
	if before != after {
		proof.Differences = append(proof.Differences, Difference{c.probe.Input, cmp.Or(before, "no decision"), cmp.Or(after, "no decision")})
	}
	return before == after
}

func (p *prover) compare(ctx context.Context, sample contract.Sample) (comparison, error) {
	box, err := p.box.Session(ctx)
	if err != nil {
		return comparison{}, err
	}
	defer box.Close()
	v, c := contract.View{Box: p.box, Session: box}, comparison{probe: sample.Probe}
	if c.meaning, c.cause, err = p.runOld(ctx, v, sample.Input); err != nil || c.cause != "" {
		return c, err
	} else if err := v.Reset(ctx); err != nil {
		return c, err
	}
	req, err := v.Prepare(ctx, sample.Input)
	if err != nil {
		return c, err
	}
	run, err := v.Fire(ctx, p.handler, req)
	if err != nil {
		return c, err
	}
	if c.probe.Answer = run.Answer; run.Blocked() {
		c.cause = run.BlockedBy.Cause
	}
	return c, nil
}

// runOld runs the script as its product did, and returns what it meant, or why that is not known.
func (p *prover) runOld(ctx context.Context, v contract.View, in contract.Input) (meaning, cause string, err error) {
	req, err := v.Prepare(ctx, in)
	if err != nil {
		return "", "", err
	}
	sent := p.old.input(tree.ParseJSON(string(req.Stdin)).Root, v.Workspace, func(path string) string {
		content, _ := v.ReadFile(ctx, path) // a missing file has no content
		return string(content)
	})
	if sent == nil {
		return "", "", nil
	}
	var stdin bytes.Buffer
	encoder := json.NewEncoder(&stdin)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(sent); err != nil {
		return "", "", err
	}
	command := sandbox.Command{Shell: p.old.Command, Dir: ".", Stdin: stdin.Bytes(), Timeout: min(patience, time.Duration(p.old.Timeout)*time.Second)}
	if sandbox.Installed("bash") {
		command.Args = []string{"bash", "-c", p.old.Command}
	}
	for name, value := range p.old.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	for _, name := range p.old.product.Variables {
		command.Env = append(command.Env, name+"="+v.Workspace)
	}
	result, err := v.Run(ctx, command)
	if err != nil {
		return "", "", err
	}
	answer := contract.AnswerOf(result, command.Timeout)
	blocker, err := v.Blocker(ctx, result, p.handler.File.Workspace)
	switch p.tooSlow.CompareAndSwap(false, result.TimedOut); {
	case blocker != nil && blocker.Kind == model.Lacking:
		cause = blocker.Cause
	case answer.Failed() && !answer.ExitsToBlock():
		cause = "in its old shape too, the script " + answer.Failure()
		if answer.Cause() != "" {
			cause += ": " + text.Shorten(text.Mask(strings.ReplaceAll(answer.Cause(), v.Workspace, ".")), 200)
		}
	}
	return p.old.meaning(&answer), cause, err
}

// casesOf returns a few cases for each decision.
func casesOf(h *model.Handler, probes []*model.Probe) []scaffold.Case {
	cases, _ := scaffold.CasesOf(h, probes)
	if i := slices.IndexFunc(probes, func(p *model.Probe) bool { return p.Reply.Decision == antigravity.Terminate && p.Sent.Complete }); i >= 0 {
		refusal := scaffold.CaseOf(h, probes[i])
		refusal.Name = h.Hook.Name + " refuses a prompt"
		refusal.Expect = scaffold.OneLine{"reply": map[string]any{"json": map[string]any{"terminationBehavior": antigravity.Terminate}}}
		cases = append(cases, refusal)
	}
	return scaffold.Grouped(cases)
}
