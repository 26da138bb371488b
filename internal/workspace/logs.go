package workspace

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"takeover/internal/agent"
	"takeover/internal/agent/agents"
	"takeover/internal/conversation"
	"takeover/internal/repo"
	"takeover/internal/safefile"
)

// seenLogs remembers which logs are this repository's, so that each is opened only when it changes.
type seenLogs struct {
	Version int                `json:"v"`
	Roots   []string           `json:"roots"` // by which the others were judged to be elsewhere
	Logs    map[string]seenLog `json:"logs"`
}

type seenLog struct {
	ID        string `json:"id,omitempty"`    // of its conversation, if that has anything to keep
	Stamp     string `json:"stamp,omitempty"` // of the file when it was read
	Elsewhere bool   `json:"elsewhere,omitempty"`
}

func agentsBut(name string) []agent.Agent {
	return slices.DeleteFunc(slices.Clone(agents.All()), func(a agent.Agent) bool { return a.Name == name })
}

func (w *Workspace) roots() []string {
	roots := slices.Concat(w.Identity.Roots, w.Worktrees())
	if w.Root != nowhere {
		roots = append(roots, w.Root)
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// rootOf returns the worktree that a log's folder is or was in.
func (w *Workspace) rootOf(folder string) string {
	if found, err := repo.Find(folder); err == nil && folder != "" && found.Common == w.Common {
		return found.Root
	}
	for _, root := range slices.Backward(w.roots()) {
		if isWithin(root, folder) {
			return root
		}
	}
	return folder
}

// owns reports whether a conversation is this repository's. What the hooks saw outranks its path.
func (w *Workspace) owns(header conversation.Header) bool {
	if state, ok := w.Sessions.Load(header.ID); ok {
		return state.Place().Repo == w.Identity.ID
	}
	if w.records().Knows(header.ID) {
		return true
	}
	if found, err := repo.Find(header.Folder); header.Folder == "" || err == nil && found.Common != w.Common {
		return false
	} else if err != nil {
		if there, _ := w.registry.AtPath(header.Folder); there.ID != w.Identity.ID {
			return false
		}
	}
	// Another repository may have been at this path before.
	return !slices.ContainsFunc(w.neighbours(), func(other *Workspace) bool {
		return other.records().Knows(header.ID) || slices.ContainsFunc(other.offTimes(), func(off conversation.Period) bool {
			return !header.Started.Before(off.From) && (off.To.IsZero() || header.Started.Before(off.To)) && header.Started.Before(w.Identity.Arrived)
		})
	})
}

// neighbours returns the other repositories that have been at one of this one's paths.
func (w *Workspace) neighbours() []*Workspace {
	if w.sharedPaths == nil {
		w.sharedPaths = []*Workspace{}
		for _, identity := range w.registry.All() {
			if identity.ID != w.Identity.ID && slices.ContainsFunc(identity.Roots, func(root string) bool { return slices.Contains(w.Identity.Roots, root) }) {
				w.sharedPaths = append(w.sharedPaths, w.of(identity))
			}
		}
	}
	return w.sharedPaths
}

// readLogs brings up to date the records of this repository's conversations that changed after
// since, whether or not a hook saw them, and returns their IDs, oldest first.
func (w *Workspace) readLogs(from []agent.Agent, since, deadline time.Time) (ids []string, err error) {
	type agentLog struct {
		agent.Log
		format agent.Logs
	}
	var logs []agentLog
	roots := w.roots()
	for _, a := range from {
		for _, log := range a.Logs.List(roots, since) {
			logs = append(logs, agentLog{log, a.Logs})
		}
	}
	if len(logs) == 0 || !w.Config.Capture {
		return nil, nil
	}
	seen, _ := safefile.ReadJSON[seenLogs](w.path("logs.json"))
	if !slices.Equal(seen.Roots, roots) || seen.Logs == nil {
		seen = seenLogs{Version: 1, Roots: roots, Logs: map[string]seenLog{}}
	}
	// Newest first, so that a deadline costs the oldest.
	slices.SortFunc(logs, func(a, b agentLog) int { return b.Modified.Compare(a.Modified) })
	changed := false
	for _, log := range logs {
		known, stamp := seen.Logs[log.Path], fmt.Sprint(log.Size, " ", log.Modified.UnixNano())
		if !known.Elsewhere && known.Stamp != stamp && (deadline.IsZero() || time.Now().Before(deadline)) {
			if known, err = w.readUnseen(log.format, log.Path, stamp, deadline); err != nil {
				return nil, err
			}
			seen.Logs[log.Path], changed = known, true
		}
		if known.ID != "" {
			ids = append(ids, known.ID)
		}
	}
	if slices.Reverse(ids); changed {
		if unlock, err := safefile.Lock(w.path(), w.LockWait); err == nil {
			_ = safefile.WriteJSON(w.path("logs.json"), seen, safefile.Unsynced) // it only saves time
			unlock()
		}
	}
	return ids, nil
}

// readUnseen fails only if nothing can be kept at all: one log that cannot be read hides no other.
func (w *Workspace) readUnseen(format agent.Logs, path, stamp string, deadline time.Time) (seenLog, error) {
	header, err := conversation.Peek(format, path)
	if err != nil || header.Folder == "" || w.sessionHere(header.ID).Place().Unrecorded {
		return seenLog{Stamp: stamp}, nil
	}
	if !w.owns(header) {
		return seenLog{Elsewhere: true}, nil
	}
	switch header, err = w.records().Update(format, header.ID, path, deadline); {
	case safefile.IsReadOnly(err):
		return seenLog{}, err
	case errors.Is(err, safefile.ErrLocked), header.Partial:
		return seenLog{ID: header.ID}, nil
	case err != nil, header.Prompts == 0:
		return seenLog{Stamp: stamp}, nil
	}
	return seenLog{ID: header.ID, Stamp: stamp}, nil
}
