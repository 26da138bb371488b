package brief

import (
	"slices"
	"strings"
	"testing"
	"time"

	"takeover/internal/conversation"
)

const root = "/home/user/project"

// A talk builds a record, one event a second.
type talk struct{ conversation.Record }

func newTalk() *talk {
	return &talk{conversation.Record{Header: conversation.Header{ID: "session", Folder: root}}}
}

func (t *talk) now() time.Time { return now.Add(time.Duration(len(t.Events)) * time.Second) }

func (t *talk) add(e event) *talk {
	t.Events = append(t.Events, e)
	last := &t.Events[len(t.Events)-1]
	last.Seq, last.Time = len(t.Events), t.now()
	if t.Ending = conversation.MidTurn; e.Final || e.Kind == conversation.Stop {
		t.Ending = e.Ending
	}
	return t
}

func (t *talk) user(said string) *talk { return t.add(event{Kind: conversation.Prompt, Text: said}) }
func (t *talk) say(said string) *talk  { return t.add(event{Kind: conversation.Reply, Text: said}) }

func (t *talk) reply(said string) *talk {
	return t.add(event{Kind: conversation.Reply, Text: said, Final: true})
}

func (t *talk) edit(name string) *talk {
	return t.add(event{Kind: conversation.Edit, Path: root + "/" + name})
}

func (t *talk) commit(subject string) *talk {
	return t.add(event{Kind: conversation.Commit, Name: "4e1f9a2", Text: subject})
}

func (t *talk) run(line string, exit int, output string) *talk {
	e := event{Kind: conversation.Command, Text: line, Exit: exit, Output: output, Role: conversation.Looks}
	if steps := conversation.Steps(line); slices.ContainsFunc(steps, func(s conversation.Step) bool { return s.Role == conversation.Checks }) {
		e.Role = conversation.Checks
	} else if len(steps) > 0 {
		e.Role = conversation.Acts
	}
	if exit != 0 {
		e.Outcome = conversation.Failed
	}
	return t.add(e)
}

// tasks takes a subject and a status for each.
func (t *talk) tasks(pairs ...string) *talk {
	e := event{Kind: conversation.Tasks}
	for pair := range slices.Chunk(pairs, 2) {
		e.Tasks = append(e.Tasks, conversation.Task{Subject: pair[0], Status: pair[1]})
	}
	return t.add(e)
}

func (t *talk) digest() Digest { return Automatic(&t.Record, Options{Root: root}) }
func (t *talk) first() string  { return t.digest().First + "\n" }
func (t *talk) both() string   { d := t.digest(); return d.First + "\n" + d.Second }

// expect checks that got has each part, or lacks it if it begins with "!".
func expect(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, negated := strings.CutPrefix(part, "!"); strings.Contains(got, unwanted) == negated {
			t.Fatalf("want %q of\n%s", part, got)
		}
	}
}

// cutShort is a conversation that a usage limit ends in the middle of its work.
func cutShort() *talk {
	return newTalk().user("Add rate limiting to the login endpoint.").
		reply("Attempts can be counted per address or per account. Shall I count per account?").user("yes").
		tasks("Write the limiter", "completed", "Wire it into the login handler", "in_progress", "Document the 429 reply", "pending").
		say("Let me look at the routes.").edit("api/limiter.go").run("go test ./api", 0, "").commit("Add a token bucket").reply("The limiter is committed.").
		user("Don't use Redis for this, keep it in memory.").reply("It is in memory already.").
		user("Now wire it into the handler.").edit("api/login.go").
		run("go test ./api 2>&1 | tail", 1, "--- FAIL: TestLogin (0.00s)\nlogin_test.go:41: status = 200, want 429").
		say("The limiter is keyed before the account name is parsed. I'll move the call.").
		add(event{Kind: conversation.Stop, Ending: conversation.Limited, Text: "You've hit your limit · resets 3pm"})
}
