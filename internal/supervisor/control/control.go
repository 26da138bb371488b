// Package control is the channel to a running `takeover run`: a local socket
// that only its user can open. A connection carries one JSON request, and JSON
// responses until one is final.
//
// Each launch is launches/ID.json in the state folder: {"v": 1, "socket": PATH}.
package control

import (
	"encoding/json"
	"net"
	"time"

	"takeover/internal/events"
	"takeover/internal/session"
)

const (
	// Replies and tool inputs are the large things that travel here.
	maxMessageBytes = 16 << 20
	// A hook must not hold Claude Code up because a supervisor is stuck.
	answerWait = 2 * time.Second
	// Just under the timeout of the installed PermissionRequest hook.
	permissionWait = 59 * time.Minute
	restartWait    = 3 * time.Minute
)

// Tests replace these under Wine, which lacks the Unix sockets that Windows has.
var (
	listenOnSocket = func(path string) (net.Listener, error) { return net.Listen("unix", path) }
	dialSocket     = func(path string) (net.Conn, error) { return net.DialTimeout("unix", path, answerWait) }
)

// Hook is a hook call: what happened, its line in the event log, and what the log must not hold.
type Hook struct {
	session.Event
	Logged   events.Event `json:"event"`
	Headless bool         `json:"headless,omitempty"`
	Detached bool         `json:"detached,omitempty"` // it comes from a background job
	Subagent bool         `json:"subagent,omitempty"`
	// PromptStart is enough of a prompt to tell who sent it.
	PromptStart string `json:"prompt_start,omitempty"`
	Reply       string `json:"reply,omitempty"`
	// Note is what the hook itself tells the person, such as that a handover was saved.
	Note      string          `json:"note,omitempty"`
	ToolInput json.RawMessage `json:"tool_input,omitempty"`
}

// AsksPermission reports whether a tool call waits for a Decision.
func (h Hook) AsksPermission() bool { return h.Kind == session.Asking && h.Logged.ToolName != "" }

// Decision answers a permission request.
type Decision string

// Undecided leaves the request to the terminal.
const (
	Undecided Decision = ""
	Allow     Decision = "allow"
	Deny      Decision = "deny"
)

// Restart says how to restart.
type Restart struct {
	Force bool `json:"force,omitempty"`
	Fresh bool `json:"fresh,omitempty"`
}

// Status describes a launch, which is one `takeover run`.
type Status struct {
	ID        string `json:"id"`
	Dir       string `json:"dir"`
	SessionID string `json:"session_id,omitempty"`
	// State completes "Claude is ...".
	State string `json:"state"`
}

// request asks for the status when it holds nothing else.
type request struct {
	Hook    *Hook    `json:"hook,omitempty"`
	Restart *Restart `json:"restart,omitempty"`
}

type response struct {
	Pending  bool     `json:"pending,omitempty"` // another response follows
	Error    string   `json:"error,omitempty"`
	Outcome  string   `json:"outcome,omitempty"`
	Decision Decision `json:"decision,omitempty"`
	Status   Status   `json:"status,omitzero"`
}
