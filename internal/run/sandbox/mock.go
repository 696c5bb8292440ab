package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A mock is a one-line script that starts the running binary. They share a folder in the view:
//
//	bin/NAME           the script
//	answers/NAME/list  what it answers, as JSON; a stub has none
//	answers/NAME/0...  one empty file for each answer that has been taken
//	calls              a line of JSON for each call
const (
	answersDir = "answers"
	answerList = "list"
	callLog    = "calls"

	maxRecordedInput = 1 << 20
)

// stubbed lists the programs that reach the network or the desktop, and so are replaced in every session.
func stubbed() []string {
	return strings.Fields(`curl wget http https xh gh glab agentapi agy ssh scp sftp nc ncat netcat telnet ftp
		aws az gcloud gsutil kubectl mail sendmail
		notify-send osascript terminal-notifier xdg-open say afplay paplay`)
}

// gitConfig stands in for the system's and the user's, either of which may hold a token.
const gitConfig = "[user]\n\tname = aglint\n\temail = aglint@example.invalid\n[safe]\n\tdirectory = *\n"

// writeTools makes the folder of things that commands read and never change.
func writeTools(s *setup) error {
	if err := os.MkdirAll(s.stubsBin(), 0o755); err != nil {
		return err
	}
	for _, name := range stubbed() {
		path := filepath.Join(s.stubsBin(), name+scriptSuffix)
		if err := os.WriteFile(path, mockScript(s.mockProgram(), s.mocksDir(), name), 0o755); err != nil {
			return err
		}
	}
	if s.Level == Seatbelt {
		if err := os.WriteFile(filepath.Join(s.stubsBin(), "mktemp"), []byte(portableMktemp), 0o755); err != nil {
			return err
		}
	}
	return errors.Join(writePyenvShortcuts(s), os.WriteFile(s.gitConfig(), []byte(gitConfig), 0o644))
}

func (s *server) mock(name string, answers []Answer) error {
	if !filepath.IsLocal(name) || name == "." || strings.ContainsAny(name, "/\\\"%\r\n") {
		return fmt.Errorf("cannot mock %q: give a program's name alone, as it is found on PATH", name)
	}
	if len(answers) == 0 {
		answers = []Answer{{}}
	}
	list, err := json.Marshal(answers)
	if err != nil {
		return err
	}
	dir := filepath.Join(s.setup.mocksDir(), answersDir, name)
	script := mockScript(s.setup.mockProgram(), s.setup.mocksDir(), name)
	// A script that is open for writing during another command's fork could not be run ("text file busy").
	s.processes.mu.Lock()
	defer s.processes.mu.Unlock()
	return errors.Join(
		s.files.remove(dir),
		s.files.write(filepath.Join(dir, answerList), list),
		s.files.write(filepath.Join(s.setup.mocksBin(), name+scriptSuffix), script),
	)
}

func (s *server) calls() ([]Call, error) {
	log, err := s.files.read(filepath.Join(s.setup.mocksDir(), callLog))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading the record of calls: %w", err)
	}
	var calls []Call
	for line := range bytes.Lines(log) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break // still being written
		}
		var call Call
		if err := json.Unmarshal(line, &call); err != nil {
			return nil, fmt.Errorf("a command damaged the record of calls: %w", err)
		}
		calls = append(calls, call)
	}
	return calls, nil
}

// actAsMock is the whole life of a mocked program. It runs inside the sandbox.
func actAsMock(dir, name string, args []string) int {
	call := Call{Program: name, Args: args, Unheard: isNullDevice(os.Stdout)}
	if asksForStdin(args) {
		input := &capture{keep: maxRecordedInput}
		_, _ = io.Copy(input, os.Stdin) // closed input is no input
		call.Stdin = string(input.data)
	} else {
		awaitInput()
	}
	answer, err := takeAnswer(filepath.Join(dir, answersDir, name))
	if call.Stubbed = errors.Is(err, fs.ErrNotExist); call.Stubbed || err == nil {
		err = record(filepath.Join(dir, callLog), call)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "aglint: the mock of %s failed: %v\n", name, err)
		return 125
	}
	fmt.Print(answer.Stdout)
	fmt.Fprint(os.Stderr, answer.Stderr)
	return answer.Exit
}

func isNullDevice(f *os.File) bool {
	info, err := f.Stat()
	null, nullErr := os.Stat(os.DevNull)
	return err == nil && nullErr == nil && os.SameFile(info, null)
}

// asksForStdin reports whether the real program would read its input. Reading it otherwise would swallow the
// hook's payload, or wait for ever on a pipe that the caller never closes.
func asksForStdin(args []string) bool {
	inputFlags := []string{"-T", "-K", "-F", "-f", "--upload-file", "--config", "--input", "--body-file", "--file", "--post-file"}
	for i, arg := range args {
		flag, value, _ := strings.Cut(arg, "=")
		switch {
		case value == "-" && slices.Contains(inputFlags, flag):
			return true
		case strings.HasSuffix(arg, "@-"), strings.HasSuffix(arg, "/dev/stdin"):
			return true
		case arg == "-" && i > 0 && slices.Contains(inputFlags, args[i-1]):
			return true
		}
	}
	return false
}

// takeAnswer claims the first answer that no other call, even a simultaneous one, has taken.
func takeAnswer(dir string) (Answer, error) {
	list, err := os.ReadFile(filepath.Join(dir, answerList))
	if err != nil {
		return Answer{}, err
	}
	var answers []Answer
	if err := json.Unmarshal(list, &answers); err != nil || len(answers) == 0 {
		return Answer{}, errors.New("a command damaged its answers")
	}
	last := len(answers) - 1
	for i, answer := range answers[:last] {
		ticket, err := os.OpenFile(filepath.Join(dir, strconv.Itoa(i)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			return answer, ticket.Close()
		}
		if !errors.Is(err, fs.ErrExist) {
			return Answer{}, err
		}
	}
	return answers[last], nil
}

// record appends a call in one write, which the system does not interleave with others.
func record(log string, call Call) error {
	f, err := os.OpenFile(log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(f).Encode(call), f.Close())
}
