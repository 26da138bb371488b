package supervisor

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"takeover/internal/config"
	"takeover/internal/supervisor/control"
)

// clientState is what the hooks of the current client have told us.
type clientState struct {
	pid    int // differs from the child's when `claude` is a wrapper script
	began  bool
	ending bool

	heard      time.Time // when a turn or a conversation last began or ended
	inTurn     bool      // stays set after Esc, which fires no hook
	asking     bool      // a dialog was opened in this turn
	background bool      // the last turn left tasks running
}

// conversation is the one to resume.
type conversation struct {
	id, transcript string
	worktree       string // the name of the one that --worktree made
}

func (s *Supervisor) hooksSay() clientState {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.client
}

// Hook takes note of a hook call, if it came from our own client.
func (s *Supervisor) Hook(hook control.Hook) (decide func(context.Context) control.Decision) {
	c := s.record(hook)
	if c == nil || s.watcher == nil {
		return nil
	}
	if hook.Event.Name == "PermissionRequest" {
		return s.relayPermission(c, hook)
	}
	s.watcher.Hook(hook)
	return nil
}

// record returns nil for the hook of another client. Whatever our client
// starts inherits the launch tag, so the tag alone does not tell.
func (s *Supervisor) record(hook control.Hook) *child {
	s.mu.Lock()
	defer s.mu.Unlock()
	e, c := hook.Event, s.child
	if c == nil || e.PID == 0 || hook.Headless {
		return nil
	}
	if e.PID != c.pid && e.PID != s.client.pid {
		if vacant := s.client.pid == 0 || s.client.ending; !vacant || !c.sharesTerminal(e.PID) {
			return nil
		}
	}
	s.client.note(hook)
	if e.Name == "SessionEnd" { // it also fires for a resume that failed, so it names no conversation
		return c
	}
	if e.Name == "SessionStart" && s.conversation.worktree == "" && filepath.Base(filepath.Dir(e.Cwd)) == "worktrees" {
		s.conversation.worktree = filepath.Base(e.Cwd)
	}
	// Other hooks can trail a /clear and still carry the old id.
	if isSessionID(e.SessionID) && (e.Name == "SessionStart" || e.Name == "UserPromptSubmit" || s.conversation.id == "") {
		s.conversation.id, s.conversation.transcript = e.SessionID, e.TranscriptPath
	}
	return c
}

func (client *clientState) note(hook control.Hook) {
	e := hook.Event
	client.pid = e.PID
	if e.Name == "SessionEnd" {
		client.ending = e.EndsClient()
		return
	}
	client.began, client.ending = true, false
	switch {
	case e.Name == "PermissionRequest", e.AsksForInput():
		client.asking = true
	case hook.Subagent:
	case e.NotificationType == "idle_prompt":
		client.inTurn, client.asking = false, false
	case e.Name == "UserPromptSubmit":
		client.inTurn, client.asking, client.heard = true, false, time.Now()
	case e.Name == "Stop", e.Name == "StopFailure", e.Name == "SessionStart" && e.Source != "compact":
		client.inTurn, client.asking, client.heard = false, false, time.Now()
	}
	if e.Name == "Stop" {
		client.background = hook.Background
	}
}

// isSessionID keeps anything odd off the command line and out of paths.
func isSessionID(id string) bool {
	return id != "" && id[0] != '-' && strings.Trim(strings.ToLower(id), "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

// saved reports whether Claude Code has a transcript to resume. After a resume
// from another folder, SessionStart names a path that does not exist.
func (c conversation) saved() bool {
	if _, err := os.Stat(c.transcript); err == nil {
		return true
	}
	projects, err := config.ClaudeDir("projects")
	if err != nil {
		return false
	}
	folders, _ := os.ReadDir(projects)
	for _, folder := range folders {
		if _, err := os.Stat(filepath.Join(projects, folder.Name(), c.id+".jsonl")); err == nil {
			return true
		}
	}
	return false
}
