package transcript

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A result is what a result step says of its call.
type result struct {
	outcome  Outcome
	exit     *int
	reason   string
	task     string   // the id of a background task
	children []string // the conversation ids of new subagents
}

// An outcome is stated within this many bytes of a result's start.
const resultHead = 1024

func newResult(f *stepFields, typ string) *result {
	body := afterTimes(f.content.text(resultHead).Value)
	r := &result{outcome: Succeeded, exit: f.exit}
	if r.exit == nil {
		r.exit = exitCode(body)
	}
	switch {
	case f.status == "ERROR" || typ == "ERROR_MESSAGE":
		r.readError(f, typ)
	case f.status == "RUNNING":
		r.outcome, r.task = Background, wordAfter(body, "task id: ")
	case f.status != "DONE" && f.status != "":
		r.outcome = Unknown
	}
	if strings.Contains(body, "Created the following subagent") {
		for _, m := range conversationID().FindAllStringSubmatch(f.content.text(maxResult).Value, -1) {
			r.children = append(r.children, strings.Clone(m[1]))
		}
	}
	return r
}

var conversationID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"conversationId"\s*:\s*"([\w-]{1,100})"`)
})

// readError looks for a denial only here, as a file that the agent read can hold the same words. So can the output
// of a command, which has an exit code.
func (r *result) readError(f *stepFields, typ string) {
	message := f.errorText.text(maxResult).Value + "\n" + f.content.text(maxResult).Value
	r.outcome = Failed
	if r.exit != nil {
		return
	}
	switch r.reason = denial(message); {
	case r.reason != "":
		r.outcome = Denied
	case typ == "ERROR_MESSAGE" && strings.Contains(message, "invalid tool call"):
		r.outcome = Invalid
	case typ == "ERROR_MESSAGE": // such as an exhausted quota, which says nothing of the call
		r.outcome = Unknown
	}
}

// denial returns the line of an error that says a hook, a permission rule or the user refused the call.
func denial(message string) string {
	phrases := []string{
		"denied by pre-tool hook", "permission check failed for", "permission denied for command(",
		"matches user-configured deny rule", "user denied permission",
	}
	for line := range strings.Lines(message) {
		lower := strings.ToLower(line)
		if slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(lower, phrase) }) {
			return firstLine(line)
		}
	}
	return ""
}

// firstLine returns a copy, so that the rest of the text can be freed.
func firstLine(s string) string {
	s, _, _ = strings.Cut(s, "\n")
	return strings.Clone(strings.TrimSpace(s[:min(len(s), resultHead)]))
}

func afterTimes(content string) string {
	for {
		content = strings.TrimSpace(content)
		if !strings.HasPrefix(content, "Created At:") && !strings.HasPrefix(content, "Completed At:") {
			return content
		}
		_, content, _ = strings.Cut(content, "\n")
	}
}

// exitCode reads the sentence that opens a command's result, in each wording that has been seen.
func exitCode(body string) *int {
	if strings.HasPrefix(body, "The command completed successfully") {
		return new(0)
	}
	for _, opening := range []string{"Command exited with code ", "The command exited with code ", "The command failed with exit code: ", "Exit code "} {
		if !strings.HasPrefix(body, opening) {
			continue
		}
		if n, err := strconv.Atoi(strings.TrimSuffix(wordAfter(body, opening), ".")); err == nil {
			return &n
		}
	}
	return nil
}

func wordAfter(s, label string) string {
	_, s, _ = strings.Cut(s, label)
	if end := strings.IndexAny(s, " \t\r\n"); end >= 0 {
		s = s[:end]
	}
	return strings.Clone(s)
}

// taskEnd reads a system message that reports the end of a background task. It returns nil for any other.
func taskEnd(f *stepFields) *result {
	message := f.content.text(resultHead).Value
	task := wordAfter(message, "sender=")
	_, body, finished := strings.Cut(message, "finished with result:")
	if !finished || !strings.Contains(task, "/task-") {
		return nil
	}
	return &result{outcome: Succeeded, exit: exitCode(strings.TrimSpace(body)), task: task}
}

// applyTo gives the call its outcome. Only a command has an exit code: other output may merely read like one.
func (r *result) applyTo(call *Call) {
	call.Outcome, call.Reason = r.outcome, r.reason
	if r.exit == nil || !call.runsCommand() {
		return
	}
	if call.Exit = r.exit; *r.exit != 0 {
		call.Outcome = Failed
	}
}
