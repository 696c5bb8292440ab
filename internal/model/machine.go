package model

import (
	"time"

	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Machine is what aglint doctor found out about the machine that it runs on. Rules check files against it.
type Machine struct {
	Start    string                // the folder that a session would start in, with its links resolved
	Surfaces []antigravity.Surface // those that are installed, or have been used
	Version  antigravity.Version   // of the CLI that ran last, or 0

	// Log is the newest log. It is checked as an empty file, to hold what belongs to no other.
	Log       string
	Rejected  map[string][]LogLine // by the file concerned, or else by Log
	Dropped   map[string][]LogLine // permission rules, likewise
	Untrusted string               // if the CLI does not trust Start, the file that is to say so

	PluginsOffBy string // an administrator's file that turns off all plugins, or ""

	Installed func(program string) bool // whether it is on PATH, or for an absolute path, there
	Hooks     []string                  // the hooks files that may load
	Servers   []*ServerRun              // every MCP server that may load, if --start-servers was given
}

// LogLine is a known line of one of Antigravity's logs.
type LogLine struct {
	Log     string
	Number  int
	At      time.Time
	Subject string // the permission rule, or in a few words what was rejected
	Detail  string // the rule's list, or Antigravity's own words for the cause
}

// ServerRun is what starting an MCP server showed.
type ServerRun struct {
	Server *Server
	Name   string // as it loads, so with its plugin's
	State  ServerState
	Tools  []string // set when it is Answered

	Said          string        // its last words on standard error, its stray text, its refusal, or why it is Unchecked
	Ending        string        // for Ended: "exits with status 1"
	Waited        time.Duration // for Silent and TimedOut
	FailsDiscover bool          // it answers only if server/discover is left out
}

// ServerState is how far a server got.
type ServerState uint8

// The states.
const (
	NotStarted  ServerState = iota // it is remote, or has a finding that says why it cannot start
	Answered                       // it listed its tools
	Unchecked                      // the sandbox was in its way
	Ended                          // before it had listed its tools
	StrayOutput                    // it printed something that is no message
	Refused                        // it answered with an error
	TimedOut                       // at its own timeoutSeconds
	Silent                         // for as long as aglint waits, which is less than Antigravity does
)
