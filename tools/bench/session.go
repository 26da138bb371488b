package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"takeover/internal/workspace"
)

// payload is a hook's input, as Claude Code sends it.
type payload struct {
	SessionID        string          `json:"session_id"`
	Transcript       string          `json:"transcript_path"`
	Cwd              string          `json:"cwd"`
	Event            string          `json:"hook_event_name"`
	Source           string          `json:"source,omitempty"`
	Prompt           string          `json:"prompt,omitempty"`
	Reply            string          `json:"last_assistant_message,omitempty"`
	Reason           string          `json:"reason,omitempty"`
	Trigger          string          `json:"trigger,omitempty"`
	Error            string          `json:"error,omitempty"`
	NotificationType string          `json:"notification_type,omitempty"`
	Message          string          `json:"message,omitempty"`
	ToolName         string          `json:"tool_name,omitempty"`
	ToolInput        json.RawMessage `json:"tool_input,omitempty"`
}

func started(source string) payload { return payload{Event: "SessionStart", Source: source} }
func prompted(text string) payload  { return payload{Event: "UserPromptSubmit", Prompt: text} }
func replied(text string) payload   { return payload{Event: "Stop", Reply: text} }
func ended() payload                { return payload{Event: "SessionEnd", Reason: "prompt_input_exit"} }

// clientSession plays one conversation of Claude Code.
type clientSession struct {
	w          *world
	id         string
	transcript string
	pid        int
}

// newSession returns a session that has not started. With no transcript it has an empty conversation.
func (w *world) newSession(transcript string) *clientSession {
	w.sessions++
	id := fmt.Sprintf("%08x-8419-433b-b7af-%012x", uint32(w.sessions)*2654435761, w.sessions)
	if transcript == "" {
		transcript = filepath.Join(w.home, ".claude", "projects", "project", id+".jsonl")
	}
	return &clientSession{w: w, id: id, transcript: transcript, pid: os.Getpid()}
}

// working returns a session in the middle of its first turn.
func (w *world) working(transcript string) *clientSession {
	s := w.newSession(transcript)
	s.send(started("startup"), prompted("Fix the importer."))
	return s
}

// hook returns the command that the client would run for an event.
func (s *clientSession) hook(p payload) *exec.Cmd {
	p.SessionID, p.Transcript, p.Cwd = s.id, s.transcript, s.w.project
	input, err := json.Marshal(p)
	s.w.must(err)
	name := "hook"
	if p.Event == "SessionStart" {
		name = "session-start"
	}
	cmd := withInput(s.w.command(name), string(input))
	cmd.Env = append(cmd.Env, "CLAUDE_PROJECT_DIR="+s.w.project, "CLAUDE_PID="+strconv.Itoa(s.pid), "CLAUDE_CODE_ENTRYPOINT=cli")
	return cmd
}

func (s *clientSession) send(events ...payload) {
	for _, p := range events {
		s.w.output(s.hook(p))
	}
}

// expectState checks what `takeover status` says of the session. Hooks always
// exit 0, so a silent one has to be checked by its effect.
func (s *clientSession) expectState(state workspace.Activity) {
	var sessions []struct {
		ID    string             `json:"session_id"`
		State workspace.Activity `json:"state"`
	}
	output := s.w.takeover("status", "--json")
	s.w.must(json.Unmarshal([]byte(output), &sessions))
	for _, listed := range sessions {
		if listed.ID == s.id && listed.State == state {
			return
		}
	}
	s.w.fail("session %s is not %s in %.400s", s.id, state, output)
}
