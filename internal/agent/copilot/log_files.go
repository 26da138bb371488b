package copilot

import (
	"os"
	"path/filepath"
	"time"

	"takeover/internal/agent"
	"takeover/internal/conversation"
	"takeover/internal/conversation/logtext"
)

const (
	logFolder = "session-state"
	logName   = "events.jsonl"
)

// logs hold the events of subagents among their parents'.
type logs struct{}

func (logs) Agent() string                        { return agentName }
func (logs) NewReader() conversation.Reader       { return &logReader{} }
func (logs) ID(string) string                     { return "" }
func (logs) Parents(string) []conversation.Parent { return nil }
func (logs) Subagents(_, _ string) []string       { return nil }
func (logs) KeepDays() int                        { return 0 }

// List gives all, since their names do not say where they were launched.
func (logs) List(_ []string, since time.Time) []agent.Log {
	folder, err := ownDir(logFolder)
	if err != nil {
		return nil
	}
	var found []agent.Log
	entries, _ := os.ReadDir(folder) // none is an answer
	for _, entry := range entries {
		found = agent.AppendLog(found, filepath.Join(folder, entry.Name(), logName), since)
	}
	return found
}

func (logs) Locate(id string) (string, bool) {
	path, err := ownDir(logFolder, id, logName)
	if err != nil || id == "" || logtext.Identifier(id) != id {
		return "", false
	}
	return agent.Newest(agent.AppendLog(nil, path, time.Time{}))
}

// Tail gives no Fill, which is logged only at a compaction.
func (logs) Tail(path string) (agent.Tail, error) {
	var tail agent.Tail
	settled := false
	for line, err := range conversation.Backward(path) {
		if err != nil {
			return tail, err
		}
		switch e := logEvent(line); {
		case e.delegated():
		case e.kind() == "assistant.message":
			tail.Model = e.str("model")
			tail.Answered, _ = time.Parse(time.RFC3339, e.timestamp()) // unknown is zero
			return tail, nil
		case settled:
		case e.kind() == "session.error":
			tail.Fail(e.failure(), e.str("errorType"), e.timestamp())
			settled = true
		case e.kind() == "abort", e.kind() == "user.message":
			tail.Interrupted, settled = e.kind() == "abort", true
		}
	}
	return tail, nil
}

func (logs) LastReply(path string) (string, error) {
	return agent.LastReply(path, func(line string) (said string, beginsTurn bool) {
		e := logEvent(line)
		if e.kind() == "assistant.message" && !e.delegated() {
			return e.str("content"), false
		}
		return "", e.kind() == "user.message" && !e.delegated()
	})
}
