package copilot

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"takeover/internal/agent"
	"takeover/internal/process"
	"takeover/internal/session"
)

const (
	// The log trails the conversation by up to 100 ms.
	flushWait  = time.Second
	flushPoll  = 10 * time.Millisecond
	flushBytes = 16 << 10
)

// hooks is Copilot CLI's side of a hook call.
type hooks struct{}

// Traits says how the client behaves.
func (hooks) Traits() agent.Traits {
	return agent.Traits{Commands: "/", SilentFailures: true, SilentCompactions: true, RacingStart: true}
}

// Current returns the ID of the conversation whose shell runs us.
func (hooks) Current(env agent.Env) (id string, running bool) {
	id = env("COPILOT_AGENT_SESSION_ID")
	return id, id != "" || env("COPILOT_CLI") != ""
}

// Reported returns nothing: Copilot CLI publishes no state.
func (hooks) Reported(process.Process) session.Phase { return "" }

// CompactsAt knows only what the client was seen to do, as it names no window.
func (hooks) CompactsAt(of agent.Context, _ agent.Env) int { return of.Corrected(0, 0) }

// progress is a line for the person.
type progress struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

type hookOutput struct {
	Context  string `json:"additionalContext,omitempty"`
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

// Encode returns what the hook prints. Copilot takes no advice for its summariser, and cannot put a compaction off.
func (hooks) Encode(call agent.Call, answer agent.Answer) []byte {
	var lines []byte
	if answer.Notice != "" {
		lines = agent.OutputLine(progress{"progress", answer.Notice})
	}
	var out hookOutput
	switch {
	case call.Kind == session.Prompted && answer.Refusal != "":
		out.Decision, out.Reason = "block", answer.Refusal
	case call.Kind == session.Replied && answer.Nudge != "":
		out.Decision, out.Reason = "block", answer.Nudge
	case call.Kind == session.Started, call.Kind == session.Prompted:
		out.Context = answer.Context
	}
	return append(lines, agent.OutputLine(out)...)
}

// expectedLog says where a conversation's log is or will be, which most payloads do not.
func expectedLog(id string) string {
	if !filepath.IsLocal(id) {
		return ""
	}
	path, _ := ownDir(logFolder, id, logName)
	return path
}

// awaitLog waits until the log has the hook call made at that time, and so all that came before it.
func awaitLog(path string, call time.Time) {
	stamp := []byte(`"timestamp":` + strconv.FormatInt(call.UnixMilli(), 10))
	for deadline := time.Now().Add(flushWait); !hasNearEnd(path, stamp) && time.Now().Before(deadline); {
		time.Sleep(flushPoll)
	}
}

func hasNearEnd(path string, part []byte) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return false
	}
	end := make([]byte, flushBytes)
	n, _ := file.ReadAt(end, max(0, info.Size()-flushBytes))
	return bytes.Contains(end[:n], part)
}
