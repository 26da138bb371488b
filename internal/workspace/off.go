package workspace

import (
	"errors"
	"os"
	"slices"

	"takeover/internal/conversation"
	"takeover/internal/safefile"
)

const offName, offVersion = "off.json", 1

// ErrOff means that the user has turned takeover off for this repository.
var ErrOff = errors.New("takeover is off for this project; `takeover on` turns it on again")

// offFile lists the times of which nothing may be kept. The last has no end while takeover is off.
type offFile struct {
	Version int                   `json:"v"`
	Times   []conversation.Period `json:"times"`
}

func (w *Workspace) offTimes() []conversation.Period {
	off, err := safefile.ReadJSON[offFile](w.path(offName))
	if off.Version > offVersion || err != nil && exists(w.path(offName)) { // a choice that cannot be read must not turn collection on
		return []conversation.Period{{}}
	}
	return off.Times
}

// CheckOn returns ErrOff if takeover is off for this repository.
func (w *Workspace) CheckOn() error {
	if times := w.offTimes(); len(times) > 0 && times[len(times)-1].To.IsZero() {
		return ErrOff
	}
	return nil
}

// TurnOff stops all keeping, delivering and searching here. With erase, all that the
// state folder has of the repository goes too, and no log brings it back.
func (w *Workspace) TurnOff(erase bool) error {
	return w.withBoard(func(b *board) error {
		times := w.offTimes()
		if erase {
			times = []conversation.Period{{}}
		} else if w.CheckOn() == nil {
			times = append(times, conversation.Period{From: w.Now})
		}
		if err := w.saveOffTimes(times); err != nil || !erase {
			return err
		}
		b.changed = false
		return w.erase()
	})
}

func (w *Workspace) erase() error {
	files, err := os.ReadDir(w.path())
	errs := []error{err}
	for _, file := range files {
		if !slices.Contains([]string{offName, "repo.json", lockFolder}, file.Name()) {
			errs = append(errs, os.RemoveAll(w.path(file.Name())))
		}
	}
	states, err := w.Sessions.ChangedSince(w.Now.AddDate(-1, 0, 0))
	for _, state := range states {
		if state.Place().Repo == w.Identity.ID {
			errs = append(errs, w.Sessions.Remove(state.ID()))
		}
	}
	return errors.Join(append(errs, err)...)
}

// TurnOn undoes TurnOff. What was said meanwhile stays unread.
func (w *Workspace) TurnOn() error {
	if w.CheckOn() == nil {
		return nil
	}
	return w.withBoard(func(*board) error {
		times := w.offTimes()
		times[len(times)-1].To = w.Now
		return w.saveOffTimes(times)
	})
}

func (w *Workspace) saveOffTimes(times []conversation.Period) error {
	return safefile.WriteJSON(w.path(offName), offFile{offVersion, times}, safefile.Durable)
}
