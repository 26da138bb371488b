package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"takeover/internal/agent"
	"takeover/internal/agent/agents"
	"takeover/internal/brief"
	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/repo"
)

// ErrNoConversation means that no agent has a log of this worktree.
var ErrNoConversation = errors.New("no conversation")

// Preview returns the brief of a log without saving anything.
func (w *Workspace) Preview(log string) (Item, error) {
	a, err := agents.ForLog(log)
	if err != nil {
		return Item{}, err
	}
	r, err := conversation.Read(a.Logs, log)
	if err != nil {
		return Item{}, err
	}
	if r.Prompts == 0 {
		return Item{}, fmt.Errorf("%s: %w", log, ErrNoPrompt)
	}
	state, _ := w.Sessions.Load(r.ID)
	m := w.memberOf(r, state)
	options := w.briefOptions(m, r)
	here := m.Root == w.Root
	if options.Stopped = w.whyStopped(state); here {
		options.Changed, options.ChangedUnknown = w.changedSince(m, commandWait)
	} else if launched, err := repo.Find(r.Folder); err == nil && r.Folder != "" {
		options.Root = launched.Root
	}
	item := automaticItem(StateUnread, m, brief.Automatic(r, options))
	if item.Secrets = max(item.Secrets, r.Secrets); here {
		item.Drift = w.driftMeter().drift(item.Entry)
	}
	return item, nil
}

// Capture records a log and offers what it leaves, in the project that it is from. If that
// is not on this machine, the log was brought here to be carried on, so it is this one.
func (w *Workspace) Capture(log string) (item Item, in *Workspace, err error) {
	a, err := agents.ForLog(log)
	if err != nil {
		return Item{}, nil, err
	}
	header, err := conversation.Peek(a.Logs, log)
	if err != nil {
		return Item{}, nil, err
	}
	in = w.projectOf(header)
	if err := errors.Join(in.register(), in.CheckOn()); err != nil {
		return Item{}, nil, err
	}
	if header, err = in.records().Update(a.Logs, header.ID, log, time.Time{}); err != nil {
		return Item{}, nil, err
	}
	if header.Prompts == 0 {
		return Item{}, nil, fmt.Errorf("%s: %w", log, ErrNoPrompt)
	}
	err = in.withBoard(func(b *board) (err error) {
		item, err = in.offer(b, header.ID)
		return err
	})
	item.Secrets = max(item.Secrets, header.Secrets)
	return item, in, err
}

// projectOf returns the project that a conversation is from, wherever that is now, and w if it is not on this machine.
func (w *Workspace) projectOf(header conversation.Header) *Workspace {
	if header.Folder == "" || w.owns(header) {
		return w
	}
	state, _ := w.Sessions.Load(header.ID)
	there, err := w.Open(header.Folder)
	if err != nil || state.ID() != "" && there.Identity.ID != state.Place().Repo {
		former, _ := w.registry.AtPath(header.Folder)
		there, _ = w.Project(cmp.Or(state.Place().Repo, former.ID))
	}
	if there.Root == nowhere || there.Common == w.Common {
		return w
	}
	return there
}

// offer puts a recorded conversation on the board as if it had just stopped.
func (w *Workspace) offer(b *board, sessionID string) (Item, error) {
	r, err := w.records().Load(sessionID)
	if err != nil {
		return Item{}, err
	}
	state := w.sessionHere(sessionID)
	m := w.memberOf(r, state)
	options := w.briefOptions(m, r)
	if _, here := w.worktree(m.Root); !here || m.Root == "" {
		m.Root, m.Folder = w.Root, ""
	} else {
		options.Changed, options.ChangedUnknown = w.changedSince(m, commandWait)
	}
	if state.ID() == "" && m.Root == w.Root {
		m.Branch, m.Commit = w.Head().Branch, w.Head().Commit
	}
	// Nobody captures the log of an agent that has no hooks here except to carry its work over.
	if options.Stopped = w.whyStopped(state); w.stoppedMidWork(r, state) || state.ID() == "" && r.Agent != agents.Default().Name {
		m.Outcome = handover.Unfinished
	}
	m.Ended, m.Turn = cmp.Or(m.Ended, w.Now), latest(state.Turn().Began, state.Turn().Replied)
	m.Wrote, _ = state.Entry()
	if m, err = w.fileConversation(b, m, r, options, w.threadOf(state), m.Branch); err != nil {
		return Item{}, err
	}
	work := workOf(m)
	work.At = w.Now
	b.put(work)
	if err := w.saveBrief(m, r, options); err != nil {
		return Item{}, err
	}
	return w.conversationItem(stateOf(b, w.look(b), m), m)
}

// CurrentLog returns the log of the conversation that runs us, else of the worktree's latest.
func (w *Workspace) CurrentLog() (string, error) {
	caller, id, _ := w.Caller()
	if id == "" {
		return w.latestLog()
	}
	// A client writes a new session's first lines a moment late, and no other conversation may stand in for it.
	const wait, pause = 3 * time.Second, 50 * time.Millisecond
	var found string
	for deadline := time.Now().Add(wait); time.Now().Before(deadline); time.Sleep(pause) {
		if path, ok := caller.Logs.Locate(id); ok {
			found = path
			if tail, err := caller.Logs.Tail(path); err != nil || !tail.Answered.IsZero() {
				break
			}
		}
	}
	if found == "" {
		return "", errors.New("this conversation has no transcript on disk")
	}
	return found, nil
}

func (w *Workspace) latestLog() (string, error) {
	formats := map[string]agent.Logs{}
	var logs []agent.Log
	for _, a := range agents.All() {
		for _, log := range a.Logs.List([]string{w.Root}, time.Time{}) {
			logs, formats[log.Path] = append(logs, log), a.Logs
		}
	}
	slices.SortFunc(logs, func(a, b agent.Log) int { return b.Modified.Compare(a.Modified) })
	for _, log := range logs {
		header, _ := conversation.Peek(formats[log.Path], log.Path)
		if found, err := repo.Find(header.Folder); err != nil || header.Folder == "" || found.Root != w.Root {
			continue
		}
		// One in an unknown format is reported, and not passed over for an older one.
		if r, err := conversation.Read(formats[log.Path], log.Path); err != nil || r.Prompts > 0 {
			return log.Path, nil
		}
	}
	return "", fmt.Errorf("%w was started in %s", ErrNoConversation, w.Root)
}

// Dialogue returns all that was said in the current conversation, unredacted.
func (w *Workspace) Dialogue() (string, error) {
	log, err := w.CurrentLog()
	if err != nil {
		return "", err
	}
	a, err := agents.ForLog(log)
	if err != nil {
		return "", err
	}
	return conversation.Dialogue(a.Logs, log)
}

// ErrNoPrompt means that a conversation has nothing to hand over.
var ErrNoPrompt = errors.New("the conversation has no prompt, so there is nothing to hand over")
