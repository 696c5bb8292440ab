package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"
)

// A session gathers the lines of a Claude Code session and of its subagents' logs.
type session struct {
	main    *Agent
	id, dir string
	path    string // of the file being read
	owner   string // the subagent whose own log that is, if any

	subagents  []*Agent
	byID       map[string]*Agent
	calls      map[string]*Call
	dispatched map[string]string // call id to subagent id
	reports    map[string]agentReport
	responses  map[string]*response
	seenLines  map[string]bool
}

// A response is one model call. It is spread over several lines, each of which repeats its usage.
type response struct {
	agent *Agent
	usage *Tokens
}

func newSession(name string) *session {
	return &session{
		main: &Agent{Path: name}, path: name,
		byID: map[string]*Agent{}, calls: map[string]*Call{}, dispatched: map[string]string{},
		reports: map[string]agentReport{}, responses: map[string]*response{}, seenLines: map[string]bool{},
	}
}

func (s *session) add(r *record) bool {
	f := &r.session
	role := r.typ
	if f.progress {
		role, f.uuid = f.message.role, f.innerUUID
		if role == "" && (f.message.id != "" || f.message.usage != nil) {
			role = "assistant"
		}
	}
	if !f.message.present || role != "assistant" && role != "user" {
		return false
	}
	s.id, s.dir = cmp.Or(s.id, f.sessionID), cmp.Or(s.dir, f.cwd)
	agent := s.agentOf(f)
	repeated := f.uuid != "" && s.seenLines[f.uuid]
	s.seenLines[f.uuid] = true
	if role == "assistant" {
		s.addResponse(agent, r, repeated)
		return true
	}
	if !repeated {
		agent.Steps++
	}
	for _, b := range f.message.blocks {
		if call := s.calls[b.id]; b.typ == "tool_result" && call != nil {
			claudeResult(call, b).applyTo(call)
			if f.report.id != "" && call.dispatches() {
				s.dispatched[b.id], s.reports[f.report.id] = f.report.id, f.report
			}
		}
	}
	return true
}

func (s *session) agentOf(f *sessionFields) *Agent {
	// A subagent's log that is read for its own sake is marked as a sidechain from its first line.
	if s.main.Steps == 0 && s.owner == "" && f.sidechain && !f.progress {
		s.byID[f.agentID] = s.main
	}
	if !f.progress && !f.sidechain && s.owner == "" {
		return s.main
	}
	id := cmp.Or(f.agentID, s.owner)
	if f.progress && f.dispatchID != "" {
		s.dispatched[f.dispatchID] = id
	}
	return s.subagent(id)
}

func (s *session) subagent(id string) *Agent {
	if s.byID[id] == nil {
		s.byID[id] = &Agent{ID: id, Path: s.path}
		s.subagents = append(s.subagents, s.byID[id])
	}
	return s.byID[id]
}

func (s *session) addResponse(agent *Agent, r *record, repeated bool) {
	m := &r.session.message
	id := cmp.Or(m.id, r.session.uuid, s.place(r))
	if s.responses[id] == nil {
		s.responses[id] = &response{agent: agent}
		agent.Steps++
	}
	s.responses[id].usage = largest(s.responses[id].usage, m.usage)
	origin := Origin{agent, -1, s.path, r.line}
	for i, b := range m.blocks {
		if b.typ == "text" && !repeated {
			agent.Said = append(agent.Said, Message{origin, b.text})
		}
		if b.typ != "tool_use" || b.name == "" {
			continue
		}
		callID := cmp.Or(b.id, fmt.Sprint(s.place(r), ":", i))
		call := &Call{Origin: origin, Tool: b.name, Args: b.args, Outcome: Unknown}
		if earlier := s.calls[callID]; earlier == nil || !callsAgree(earlier, call) {
			s.calls[callID] = call
			agent.Calls = append(agent.Calls, call)
		}
	}
}

// place identifies a line that has no id.
func (s *session) place(r *record) string { return fmt.Sprint(s.path, ":", r.line) }

func largest(a, b *Tokens) *Tokens {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return &Tokens{max(a.Input, b.Input), max(a.Output, b.Output), max(a.CacheRead, b.CacheRead), max(a.CacheWrite, b.CacheWrite)}
}

func claudeResult(call *Call, b block) *result {
	background, _ := call.firstArg("run_in_background")
	switch message := b.text.Value; {
	case !b.isError && background.Value == "true":
		return &result{outcome: Background}
	case !b.isError:
		return &result{outcome: Succeeded, exit: new(0)}
	case strings.HasPrefix(message, "The user doesn't want to proceed"):
		return &result{outcome: Denied, reason: "refused by the user"}
	default:
		return &result{outcome: Failed, exit: exitCode(message)}
	}
}

func (s *session) finish(from files) *Run {
	s.main.ID = s.id
	s.readSubagentLogs(from)
	for _, response := range s.responses {
		agent := response.agent
		agent.Tokens = agent.Tokens.plus(response.usage)
		agent.TokensPartial = agent.TokensPartial || response.usage == nil
	}
	agentIDs := make(map[*Call]string, len(s.dispatched))
	for callID, agentID := range s.dispatched {
		agentIDs[s.calls[callID]] = agentID
	}
	s.link(s.main, agentIDs)
	for _, sub := range s.subagents {
		if sub.parent == nil {
			sub.parent = s.main
			s.main.Unlinked = append(s.main.Unlinked, sub)
			s.link(sub, agentIDs)
		}
	}
	return &Run{Format: ClaudeCode, Main: s.main, Dir: s.dir}
}

// readSubagentLogs reads <session>/subagents/agent-<id>.jsonl. The folder keeps its name if the log is renamed.
func (s *session) readSubagentLogs(from files) {
	names := from.list(path.Join(strings.TrimSuffix(s.main.Path, ".jsonl"), "subagents"), "agent-*.jsonl")
	if len(names) == 0 && s.id != "" && !strings.ContainsAny(s.id, `/\.`) {
		names = from.list(path.Join(path.Dir(s.main.Path), s.id, "subagents"), "agent-*.jsonl")
	}
	for _, name := range names {
		s.path, s.owner = name, strings.TrimSuffix(strings.TrimPrefix(path.Base(name), "agent-"), ".jsonl")
		gaps, err := s.readFile(from)
		if errors.Is(err, ErrNotTranscript) && s.byID[s.owner] == nil {
			continue // The call that dispatched it reports it as missing.
		}
		if err != nil {
			gaps = []Gap{{Path: name, Reason: err.Error()}}
		}
		sub := s.subagent(s.owner)
		sub.Gaps = append(sub.Gaps, gaps...)
	}
}

func (s *session) readFile(from files) ([]Gap, error) {
	file, err := from.open(s.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readRecords(file, s.path, s.add)
}

// link hangs each subagent under the first call that dispatched it. A later call only resumes it.
func (s *session) link(agent *Agent, agentIDs map[*Call]string) {
	for _, call := range agent.Calls {
		id := agentIDs[call]
		if !call.dispatches() || id == "" && (call.Outcome == Failed || !call.Outcome.MayHaveRun()) {
			continue
		}
		role, _ := call.firstArg("subagent_type", "description")
		sub, report := s.byID[id], s.reports[id]
		switch {
		case sub == nil || id == "" && (sub == s.main || sub.parent != nil):
			sub = missingSubagent(call, id, role.Value, "is missing")
			sub.Tokens, sub.TokensPartial = report.usage, true
			if id != "" {
				s.byID[id] = sub
			}
		case sub == s.main || sub.parent != nil:
			continue
		default:
			sub.Role, sub.parent = role.Value, agent
			if report.calls > int64(len(sub.Calls)) {
				reason := fmt.Sprintf("subagent %s made %d calls, of which %d are on record", sub.Name(), report.calls, len(sub.Calls))
				sub.Gaps = append(sub.Gaps, Gap{Path: call.File, Line: call.Line, Reason: reason})
			}
			s.link(sub, agentIDs)
		}
		call.Subagents = append(call.Subagents, sub)
	}
}
