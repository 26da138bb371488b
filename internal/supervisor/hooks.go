package supervisor

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"takeover/internal/config"
	"takeover/internal/control"
)

// clientState is what the hooks of the current client have told us.
type clientState struct {
	pid    int // differs from the child's when `claude` is a wrapper script
	began  bool
	ending bool
	inTurn bool // stays set after Esc, which fires no hook
}

// conversation is the one to resume.
type conversation struct {
	id, transcript string
	worktree       string // the name of the one that --worktree made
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
	if c == nil || e.PID == 0 {
		return nil
	}
	if e.PID != c.pid && e.PID != s.client.pid {
		if vacant := s.client.pid == 0 || s.client.ending; !vacant || hook.Headless || !c.sharesTerminal(e.PID) {
			return nil
		}
	}
	s.client.pid = e.PID

	switch e.Name {
	case "SessionEnd":
		// It also fires for a resume that failed, so it names no conversation.
		s.client.ending = e.Reason != "clear" && e.Reason != "resume"
		return c
	case "SessionStart":
		s.client.inTurn = s.client.inTurn && e.Source == "compact"
		if s.conversation.worktree == "" && filepath.Base(filepath.Dir(e.Cwd)) == "worktrees" {
			s.conversation.worktree = filepath.Base(e.Cwd)
		}
	case "UserPromptSubmit":
		s.client.inTurn = true
	case "Stop", "StopFailure":
		s.client.inTurn = s.client.inTurn && hook.Subagent
	}
	s.client.began, s.client.ending = true, false
	// Other hooks can trail a /clear and still carry the old id.
	if isSessionID(e.SessionID) && (e.Name == "SessionStart" || e.Name == "UserPromptSubmit" || s.conversation.id == "") {
		s.conversation.id, s.conversation.transcript = e.SessionID, e.TranscriptPath
	}
	return c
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
