package session

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"takeover/internal/process"
	"takeover/internal/safefile"
)

// Version1 is a session as the first release stored it.
type Version1 struct {
	V                                     int
	ID, Root, Transcript, Branch, Commit  string
	Model, Tag, Failure, Turn, Wrote      string
	Process                               process.Process
	State                                 Phase
	Asked                                 Request
	Claims, Began                         []string
	Started, Since, Replied, Prompted     time.Time
	TurnAt                                time.Time `json:"turn_at"`
	Compacted                             time.Time
	Headless, Cleared, Restarted, Covered bool
	Released, Nudged, Worked, Settled     bool
	Forgotten                             bool
}

// Migrate rewrites each session of version 1. adopt carries over whatever else
// belongs to it, and names its agent and repository.
func (s Store) Migrate(adopt func(Version1) (agent, repo string, err error)) error {
	unlock, err := safefile.Lock(s.Dir, lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	files, err := os.ReadDir(s.Dir)
	for _, file := range files {
		path := filepath.Join(s.Dir, file.Name())
		old, readErr := safefile.ReadJournal[Version1](path)
		if readErr != nil || old.V != 1 || filepath.Ext(path) != extension {
			continue
		}
		agent, repo, adoptErr := adopt(old)
		if err = errors.Join(err, adoptErr); adoptErr == nil {
			err = errors.Join(err, safefile.WriteJournal(path, old.life(agent, repo)))
		}
	}
	return err
}

func (old Version1) life(agent, repo string) life {
	l := life{
		Version: formatVersion, ID: old.ID, FirstBranch: old.Branch, Began: old.Started,
		Place: Place{
			Agent: agent, Repo: repo, Root: old.Root, Launch: old.Root, Branch: old.Branch, Commit: old.Commit,
			Log: old.Transcript, Model: old.Model, Client: old.Process, Tag: old.Tag, Unattended: old.Headless,
		},
		Phase: old.State, Since: old.Since, Failure: old.Failure,
		Turn:     Turn{ID: old.Turn, Began: old.TurnAt, Replied: old.Replied},
		Delivery: delivery{Claims: old.Claims, Prompted: old.Prompted, Returned: old.Released},
		Handover: writing{Expected: old.Asked, Entry: old.Wrote, Covers: old.Covered},
		Window:   window{Opened: old.Compacted, Nudged: old.Nudged},
	}
	for _, id := range old.Began {
		l.Delivery.Given = append(l.Delivery.Given, Given{ID: id})
	}
	if old.Cleared {
		l.Successor = cleared
	} else if old.Restarted {
		l.Successor = restarted
	}
	if old.Settled {
		l.Recorded = final
	} else if old.Worked {
		l.Recorded = behind
	}
	return l
}
