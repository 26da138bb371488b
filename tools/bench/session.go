package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"

	"takeover/internal/handover"
	"takeover/internal/workspace"
)

// payload is a hook's input, in the spelling that all three agents share.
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

// clientSession plays one conversation of an agent.
type clientSession struct {
	w          *world
	agent      client
	id         string
	transcript *transcript
	pid        int
}

func (w *world) newID() string {
	w.sessions++
	return fmt.Sprintf("%08x-8419-433b-b7af-%012x", uint32(w.sessions)*2654435761, w.sessions)
}

// newSession returns a session that has not started. With no transcript it has an empty conversation.
func (w *world) newSession(agent client, t *transcript) *clientSession {
	id := w.newID()
	if t == nil {
		t = &transcript{path: agent.logPath(w, id)}
	}
	return &clientSession{w: w, agent: agent, id: id, transcript: t, pid: os.Getpid()}
}

// working returns a session in the middle of its first turn.
func (w *world) working(agent client, t *transcript) *clientSession {
	s := w.newSession(agent, t)
	s.send(started("startup"), prompted("Fix the importer."))
	return s
}

// hook returns the command that the client would run for an event.
func (s *clientSession) hook(p payload) *exec.Cmd {
	p.SessionID, p.Transcript, p.Cwd = s.id, s.transcript.path, s.w.project
	input, err := json.Marshal(p)
	s.w.must(err)
	name := "hook"
	if p.Event == "SessionStart" {
		name = "session-start"
	}
	cmd := withInput(s.w.command(name, "--agent", s.agent.name), string(input))
	if s.agent.name == claudeCode.name {
		cmd.Env = append(cmd.Env, "CLAUDE_PROJECT_DIR="+s.w.project, "CLAUDE_PID="+strconv.Itoa(s.pid), "CLAUDE_CODE_ENTRYPOINT=cli")
	}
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

// entryID is the ID by which commands know the session's conversation.
func (s *clientSession) entryID() string { return handover.AutomaticID(s.id) }
