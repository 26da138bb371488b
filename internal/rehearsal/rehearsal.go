// Package rehearsal plays Claude Code's side of the hooks in a scratch folder,
// where they can neither read nor use up anything of the user's.
package rehearsal

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"takeover/internal/safefile"
	"takeover/internal/text"
)

const (
	hookWait   = 15 * time.Second
	quoteUnits = 300
)

// Stage is a scratch project with a state folder and a Claude Code folder of its own.
type Stage struct {
	Root, Project string
	Env           []string // of what runs on the stage; a later value wins
}

// Event is a hook's input.
type Event struct {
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

// Answer is a hook's output.
type Answer struct {
	ForPerson string `json:"systemMessage"`
	ForModel  struct {
		Context string `json:"additionalContext"`
	} `json:"hookSpecificOutput"`
}

// New makes a stage, which the caller must Close.
func New() (*Stage, error) {
	root, err := os.MkdirTemp("", "takeover-")
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, err
	}
	s := &Stage{Root: root, Project: filepath.Join(root, "project")}
	s.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "CLAUDE") || strings.HasPrefix(pair, "TAKEOVER_") || strings.HasPrefix(pair, "GIT_")
	})
	s.Env = append(s.Env,
		"TAKEOVER_HOME="+filepath.Join(root, "state"), "CLAUDE_CONFIG_DIR="+filepath.Join(root, ".claude"),
		"CLAUDE_PROJECT_DIR="+s.Project, "CLAUDE_CODE_ENTRYPOINT=cli", "CLAUDE_PID="+strconv.Itoa(os.Getpid()),
	)
	// Without a repository of its own, the project would belong to any that holds the temporary folder.
	return s, errors.Join(
		os.MkdirAll(filepath.Join(s.Project, ".git"), safefile.PrivateDir),
		s.WriteFile(".git/HEAD", "ref: refs/heads/main\n"),
	)
}

// Close deletes the stage.
func (s *Stage) Close() { _ = os.RemoveAll(s.Root) }

// WriteFile puts a file into the project.
func (s *Stage) WriteFile(name, content string) error {
	return os.WriteFile(filepath.Join(s.Project, name), []byte(content), safefile.PrivateFile)
}

// Transcript returns the path that hooks are given for a session's transcript.
func (s *Stage) Transcript(session string) string { return filepath.Join(s.Root, session+".jsonl") }

// Run runs a program in the project, and returns its standard output.
func (s *Stage) Run(input []byte, argv ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), hookWait)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.Project, s.Env, time.Second
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return "", fmt.Errorf("no answer in %s", hookWait)
	case err != nil && stderr.Len() > 0:
		return "", fmt.Errorf("%w: %s", err, quote(stderr.String()))
	}
	return string(out), err
}

// Hook gives event to the program that argv names.
func (s *Stage) Hook(event Event, argv ...string) (Answer, error) {
	event.Dir, event.Transcript = s.Project, s.Transcript(event.Session)
	input, err := json.Marshal(event)
	if err != nil {
		return Answer{}, err
	}
	out, err := s.Run(input, argv...)
	if err != nil || out == "" {
		return Answer{}, err
	}
	var answer Answer
	if json.Unmarshal([]byte(out), &answer) != nil {
		return Answer{}, fmt.Errorf("its output is not hook JSON: %s", quote(out))
	}
	return answer, nil
}

func quote(output string) string { return text.Clip(text.OneLine(output), quoteUnits) }
