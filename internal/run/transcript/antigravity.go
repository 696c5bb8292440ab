package transcript

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

const (
	shortName = "transcript.jsonl"
	fullName  = "transcript_full.jsonl"
	logsDir   = ".system_generated/logs"
)

// A conversationReader follows an Antigravity conversation into its other logs and those of its subagents.
type conversationReader struct {
	files files
	seen  map[string]bool // conversation ids, against cycles
}

func readConversation(from files, log *stepLog) *Run {
	reader := conversationReader{files: from, seen: map[string]bool{}}
	main := &Agent{}
	if dir, ok := conversationDir(from.absolute(log.path)); ok && path.Base(path.Dir(dir)) == "brain" {
		main.ID = path.Base(dir)
		reader.seen[main.ID] = true
	}
	log.finish(path.Base(log.path) == fullName)
	reader.fill(main, log)
	return &Run{Format: Antigravity, Main: main}
}

// conversationDir returns brain/<id> for a log in its original place.
func conversationDir(log string) (string, bool) {
	return strings.CutSuffix("./"+path.Dir(log), "/"+logsDir)
}

func (r *conversationReader) fill(agent *Agent, log *stepLog) {
	log = r.complete(log)
	agent.Path, agent.Steps, agent.Gaps, agent.Notes = log.path, len(log.steps), log.gaps, log.notes
	r.noteLateStart(agent, log.firstIndex())
	results := log.pair()
	for _, st := range log.steps {
		agent.Tokens = agent.Tokens.plus(st.tokens)
		agent.TokensPartial = agent.TokensPartial || st.kind == plannerStep && st.tokens == nil
		origin := Origin{agent, int(st.index), st.file, st.line}
		if st.said != (Text{}) {
			agent.Said = append(agent.Said, Message{origin, st.said})
		}
		for _, call := range st.calls {
			if call.Tool == "" {
				continue
			}
			call.Origin = origin
			agent.Calls = append(agent.Calls, call)
			if call.dispatches() {
				r.followDispatch(call, results[call])
			}
		}
	}
}

// noteLateStart tells lost history from an excerpt, which is never in Antigravity's own folder.
func (r *conversationReader) noteLateStart(agent *Agent, first int64) {
	if first <= 1 {
		return
	}
	reason := fmt.Sprintf("the log begins at step %d", first)
	if _, inPlace := conversationDir(r.files.absolute(agent.Path)); inPlace {
		agent.Gaps = append(agent.Gaps, Gap{Path: agent.Path, Reason: reason})
	} else {
		agent.Notes = append(agent.Notes, reason)
	}
}

// complete makes up for what a log lacks from its chunks and from the other of the short and the full log.
func (r *conversationReader) complete(log *stepLog) *stepLog {
	r.addChunks(log)
	otherName := map[string]string{shortName: fullName, fullName: shortName}[path.Base(log.path)]
	if otherName == "" || log.firstIndex() == 0 && len(log.gaps) == 0 && !log.hasCuts() {
		return log
	}
	other, err := r.readLog(path.Join(path.Dir(log.path), otherName))
	if err != nil {
		return log
	}
	if r.addChunks(other); !log.agreesWith(other) {
		return log
	}
	if len(other.steps) > len(log.steps) {
		log, other = other, log
	}
	log.completeFrom(other)
	log.notes = append(log.notes, "read together with "+path.Base(other.path))
	return log
}

func (r *conversationReader) readLog(name string) (*stepLog, error) {
	file, err := r.files.open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return parseLog(file, name, path.Base(name) == fullName)
}

func parseLog(source io.Reader, name string, namedFull bool) (log *stepLog, err error) {
	log = &stepLog{path: name}
	if log.gaps, err = readRecords(source, name, log.add); err != nil {
		return nil, err
	}
	log.finish(namedFull)
	return log, nil
}

// addChunks restores early steps from the numbered slices that newer builds keep. They are cut by size, not by line.
func (r *conversationReader) addChunks(log *stepLog) {
	if log.firstIndex() == 0 {
		return
	}
	dir := path.Join(path.Dir(log.path), "chunks", strings.TrimSuffix(path.Base(log.path), ".jsonl"))
	joined := &joinedFiles{files: r.files, names: r.files.list(dir, "*.jsonl")}
	defer joined.Close()
	chunks, err := parseLog(joined, dir, path.Base(log.path) == fullName)
	if err != nil {
		return
	}
	lastChunked := chunks.steps[len(chunks.steps)-1].index
	if log.firstIndex() <= lastChunked+1 {
		chunks.gaps = slices.DeleteFunc(chunks.gaps, func(gap Gap) bool { return gap.Reason == unfinished })
	} else {
		chunks.gaps = append(chunks.gaps, Gap{Path: dir, Reason: fmt.Sprintf("steps %d to %d are in neither the chunks nor the log", lastChunked+1, log.firstIndex()-1)})
	}
	log.completeFrom(chunks)
	log.gaps = append(chunks.gaps, log.gaps...)
	log.notes = append(log.notes, "early steps are from "+dir)
}

// followDispatch finds each subagent by its id, since the address in the result belongs to the recording machine.
func (r *conversationReader) followDispatch(call *Call, res *result) {
	var ids []string
	if res != nil {
		ids = res.children
	}
	roles := requestedRoles(call)
	for i, id := range ids {
		if r.seen[id] {
			continue
		}
		r.seen[id] = true
		role := ""
		if i < len(roles) {
			role = roles[i]
		}
		call.Subagents = append(call.Subagents, r.readSubagent(call, id, role))
	}
	if call.Outcome.MayHaveRun() && call.Outcome != Failed {
		for _, role := range roles[min(len(ids), len(roles)):] {
			call.Subagents = append(call.Subagents, missingSubagent(call, "", role, "cannot be found, as its id is not on record"))
		}
	}
}

// requestedRoles has an entry for each subagent that a call asks for. Older builds take a list, newer ones a single one.
func requestedRoles(call *Call) []string {
	var listed []struct{ Role, TypeName string }
	if list, _ := call.firstArg("Subagents"); json.Unmarshal([]byte(list.Value), &listed) != nil || len(listed) == 0 {
		role, _ := call.firstArg("Role", "TypeName")
		return []string{role.Value}
	}
	roles := make([]string, len(listed))
	for i, entry := range listed {
		roles[i] = cmp.Or(entry.Role, entry.TypeName)
	}
	return roles
}

func (r *conversationReader) readSubagent(call *Call, id, role string) *Agent {
	dir := path.Join(path.Dir(call.Agent.Path), "..", id) // logs that were copied out, a folder for each conversation
	if _, inPlace := conversationDir(r.files.absolute(call.Agent.Path)); inPlace {
		dir = path.Join(path.Dir(call.Agent.Path), "../../..", id, logsDir)
	}
	why := "is not in " + dir
	for _, name := range []string{fullName, shortName} {
		log, err := r.readLog(path.Join(dir, name))
		if err == nil {
			sub := &Agent{ID: id, Role: role, parent: call.Agent}
			r.fill(sub, log)
			return sub
		}
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrInvalid) {
			why = "cannot be used: " + err.Error()
		}
	}
	return missingSubagent(call, id, role, why)
}
