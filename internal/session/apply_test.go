package session

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"takeover/internal/process"
)

var noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

// step is an event and the effects that it must have.
type step struct {
	Event
	want []Effect
}

func on(e Event, want ...Effect) step { return step{e, want} }

var (
	start      = Event{Kind: Started, Source: Startup}
	prompt     = Event{Kind: Prompted}
	reply      = Event{Kind: Replied}
	fullReply  = Event{Kind: Replied, NearlyFull: true}
	handover   = Event{Kind: Prompted, Command: HandoverCommand, Turn: "h"}
	limit      = Event{Kind: APIFailed, Failure: RateLimit}
	compaction = Event{Kind: Compacting, Automatic: true}
	served     = Event{Kind: Received, Receipt: Receipt{Served: true}}
	claimed    = Event{Kind: Received, Receipt: Receipt{Claims: []string{"a"}}}
)

func play(t *testing.T, steps ...step) State {
	t.Helper()
	var state State
	for i, s := range steps {
		var got []Effect
		s.At = noon.Add(time.Duration(i) * time.Second)
		if s.Kind == Captured {
			s.Capture.Of = state.Since()
		}
		if state, got = Apply(state, s.Event); !slices.Equal(got, s.want) {
			t.Fatalf("step %d, %s: got %q, want %q", i+1, s.Kind, got, s.want)
		}
		// Each event is another process, so nothing may depend on what is not stored.
		stored, err := json.Marshal(state)
		if state = (State{}); err != nil || json.Unmarshal(stored, &state) != nil {
			t.Fatalf("step %d cannot be stored: %v", i+1, err)
		}
	}
	return state
}

func TestLifeOfASession(t *testing.T) {
	for story, steps := range map[string][]step{
		"the first three prompts may be given something": {
			on(start, Deliver), on(prompt, Consult), on(prompt, Consult), on(prompt, Consult), on(prompt),
		},
		"once one has been, the others are not": {
			on(start, Deliver), on(prompt, Consult), on(served), on(prompt),
		},
		"a resumed conversation has its own work": {
			on(Event{Kind: Started, Source: Resume}, Deliver), on(prompt),
		},
		"a prompt that the client made does not count": {
			on(start, Deliver), on(Event{Kind: Prompted, Automatic: true}), on(prompt, Consult),
		},
		"an unattended session gets a pointer at most, and saves only on command": {
			on(Event{Kind: Started, Source: Startup, Place: &Place{Unattended: true}}, Deliver),
			on(Event{Kind: Prompted, Place: &Place{}}), on(reply), on(handover, ShowNotes), on(reply, SaveReply),
		},
		"a session whose start was missed is listed at its first event": {
			on(prompt, List), on(reply, SaveReply),
		},
		"/handover is saved though something is typed meanwhile": {
			on(start, Deliver), on(handover, ShowNotes), on(Event{Kind: Prompted, Turn: "h"}), on(Event{Kind: Replied, Turn: "h"}, SaveReply),
		},
		"an interrupted /handover is reported at the next prompt": {
			on(start, Deliver), on(served), on(handover, ShowNotes), on(prompt, ReportUnsaved),
		},
		"a handover in an aside is not ours": {
			on(start, Deliver), on(served), on(Event{Kind: Prompted, Aside: true}), on(reply),
		},
		"/takeover pulls an entry": {
			on(start, Deliver), on(Event{Kind: Prompted, Command: TakeoverCommand}, Pull), on(reply),
		},
		"the nudge comes once in a window, and puts one compaction off": {
			on(start, Deliver), on(prompt, Consult), on(fullReply, SaveReply, Nudge),
			on(compaction, DeferCompaction), on(compaction, AdviseSummary, Record), on(fullReply, SaveReply),
			on(Event{Kind: Started, Source: Compact}, Recap), on(fullReply, Nudge),
		},
		"a handover that was just asked for serves as the nudge": {
			on(start, Deliver), on(handover, ShowNotes), on(Event{Kind: Replied, Turn: "h", NearlyFull: true}, SaveReply), on(fullReply, SaveReply),
		},
		"where no start follows a compaction, the next prompt makes up for it": {
			on(start, Deliver), on(served), on(Event{Kind: Compacting, Last: true}, AdviseSummary, Record), on(prompt, Recap), on(prompt),
		},
		"after a limit the work is offered, and on return the session catches up": {
			on(start, Deliver), on(prompt, Consult), on(limit, Close), on(Event{Kind: Captured}), on(prompt, List, CatchUp),
		},
		"what was given back is claimed again once a model answers": {
			on(start, Deliver), on(claimed), on(prompt, Consult), on(limit, Close),
			on(Event{Kind: Captured, Capture: Capture{Returned: true}}), on(prompt, List, CatchUp), on(reply, Reclaim, SaveReply), on(reply),
		},
		"an end closes it": {
			on(start, Deliver), on(Event{Kind: Exited}, Close),
		},
	} {
		t.Run(story, func(t *testing.T) { play(t, steps...) })
	}
}

func TestWhyAReplyMayBeAHandover(t *testing.T) {
	asked := []step{on(start, Deliver), on(served), on(handover, ShowNotes), on(Event{Kind: Replied, Turn: "h"}, SaveReply)}
	exchange := []step{on(prompt), on(reply, SaveReply)}
	for want, steps := range map[Request][]step{
		ByCommand: asked,
		FollowUp:  slices.Concat(asked, exchange),
		InWords:   slices.Concat(asked, exchange, exchange),
	} {
		if got := play(t, steps...).Answered(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWorkStaysOnTheBranchOfTheLastTurn(t *testing.T) {
	at := func(kind Kind, branch string) Event {
		return Event{Kind: kind, Place: &Place{Root: "/p", Branch: branch}}
	}
	state := play(t, on(at(Prompted, "main"), List), on(at(Replied, "topic"), SaveReply), on(at(Exited, "other"), Close))
	if state.FirstBranch() != "main" || state.Place().Branch != "topic" {
		t.Errorf("it began on %q and ended on %q", state.FirstBranch(), state.Place().Branch)
	}
}

func TestOnlyAClientKnownToBeGoneIsDeadAtOnce(t *testing.T) {
	state := play(t, on(start, Deliver), on(claimed))
	for _, c := range []struct {
		client          process.Liveness
		after           time.Duration
		dead, abandoned bool
	}{
		{process.Gone, time.Minute, true, false},
		{process.Unknown, time.Minute, false, false},
		{process.Unknown, 25 * time.Hour, true, true},
		{process.Alive, 25 * time.Hour, false, true},
	} {
		if now := noon.Add(c.after); state.Dead(c.client, now) != c.dead || state.Abandoned(now) != c.abandoned {
			t.Errorf("%+v does not hold", c)
		}
	}
}

func TestSessionThatNoHookSawIsNotTakenForCrashed(t *testing.T) {
	if (State{}).Dead(process.Unknown, noon) {
		t.Error("it is dead")
	}
}

func TestStoreKeepsOddIDsInsideAndLeavesNewerFilesAlone(t *testing.T) {
	store := Store{Dir: filepath.Join(t.TempDir(), "sessions")}
	if _, err := store.Apply("../up", start); err != nil {
		t.Fatal(err)
	}
	if state, ok := store.Load("../up"); !ok || state.ID() != "../up" || !strings.HasPrefix(store.path("../up"), store.Dir) {
		t.Errorf("got %+v from %s", state, store.path("../up"))
	}
	const newer = `{"v":99,"id":"new"}`
	if err := os.WriteFile(store.path("new"), []byte(newer), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := store.Apply("new", start)
	if data, _ := os.ReadFile(store.path("new")); err == nil || string(data) != newer {
		t.Errorf("got %v, and the file is %q", err, data)
	}
}
