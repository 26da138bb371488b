package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"takeover/internal/doctor"
)

// stage plays Claude Code's side of the hooks in a scratch project.
type stage struct{ *doctor.Scratch }

// hookEvent is a hook's input.
type hookEvent struct {
	Name       string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`
	Source     string `json:"source,omitempty"`
	Reason     string `json:"reason,omitempty"`
	Prompt     string `json:"prompt,omitempty"`
	Reply      string `json:"last_assistant_message,omitempty"`
	Error      string `json:"error,omitempty"`
}

// hookAnswer is a hook's output.
type hookAnswer struct {
	ForPerson string `json:"systemMessage"`
	ForModel  struct {
		Context string `json:"additionalContext"`
	} `json:"hookSpecificOutput"`
}

func newStage() (stage, error) {
	s, err := doctor.NewScratch()
	if err != nil {
		return stage{}, err
	}
	s.Env = slices.DeleteFunc(s.Env, func(pair string) bool { return strings.HasPrefix(pair, "CLAUDE") })
	s.Env = append(s.Env,
		"HOME="+s.Root, "USERPROFILE="+s.Root, "XDG_CONFIG_HOME="+s.Root,
		"CLAUDE_PROJECT_DIR="+s.Project, "CLAUDE_CODE_ENTRYPOINT=cli", "CLAUDE_PID="+strconv.Itoa(os.Getpid()),
	)
	return stage{s}, nil
}

// Transcript returns the path that hooks are given for a session's transcript.
func (s stage) Transcript(session string) string { return filepath.Join(s.Root, session+".jsonl") }

// Hook gives event to the program that argv names.
func (s stage) Hook(event hookEvent, argv ...string) (hookAnswer, error) {
	event.Dir, event.Transcript = s.Project, s.Transcript(event.Session)
	input, err := json.Marshal(event)
	if err != nil {
		return hookAnswer{}, err
	}
	out, err := s.Run(input, argv...)
	if err != nil || out == "" {
		return hookAnswer{}, err
	}
	var answer hookAnswer
	if json.Unmarshal([]byte(out), &answer) != nil {
		return hookAnswer{}, fmt.Errorf("its output is not hook JSON: %s", out)
	}
	return answer, nil
}
