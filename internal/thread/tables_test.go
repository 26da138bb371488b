package thread

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"takeover/internal/handover"
	"takeover/internal/session"
)

var now = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

type change func(*Candidate)

func candidate(id string, changes ...change) Candidate {
	c := Candidate{Work: Work{ID: id, Session: id, Branch: "main", At: now.Add(-time.Hour), Unread: true}}
	for _, change := range changes {
		change(&c)
	}
	return c
}

func written(c *Candidate)     { c.Written = true }
func unfinished(c *Candidate)  { c.Outcome = handover.Unfinished }
func edited(c *Candidate)      { c.Outcome = handover.Edited }
func read(c *Candidate)        { c.Unread = false }
func running(c *Candidate)     { c.Running = true }
func held(c *Candidate)        { c.Held = true }
func onTopic(c *Candidate)     { c.Branch = "topic" }
func old(c *Candidate)         { c.At = now.AddDate(0, 0, -15) }
func in(folder string) change  { return func(c *Candidate) { c.Folder = folder } }
func by(session string) change { return func(c *Candidate) { c.Session = session } }

func TestStartTable(t *testing.T) {
	main := Spot{Branch: "main"}
	startup, clear := Start{Spot: main, Source: session.Startup}, Start{Spot: main, Source: session.Clear, Previous: "mine"}
	web := Start{Spot: Spot{Branch: "main", Folder: "packages/web"}, Source: session.Startup}
	for _, c := range []struct {
		rule       string
		start      Start
		candidates []Candidate
		want       string
	}{
		{"nobody attends", Start{Spot: main, Unattended: true}, []Candidate{candidate("a", written), candidate("b", unfinished)}, "a:headless"},
		{"unread entries", startup, []Candidate{candidate("a", written), candidate("b", written, old)}, "a:full b:full"},
		{"another branch", startup, []Candidate{candidate("a", written, onTopic), candidate("b", unfinished, onTopic)}, "a:branch b:branch"},
		{"a detached HEAD", Start{Spot: Spot{Detached: true}}, []Candidate{candidate("a", written)}, "a:branch"},
		{"outside git", Start{}, []Candidate{candidate("a", written)}, "a:full"},
		{"a sibling folder", web, []Candidate{candidate("a", written, in("packages/api")), candidate("b", written, in("packages/website"))}, "a:folder b:folder"},
		{"a folder above or below", web, []Candidate{candidate("a", written), candidate("b", written, in("packages/web/src"))}, "a:full b:full"},
		{"another live worktree", startup, []Candidate{candidate("a", written, func(c *Candidate) { c.Elsewhere = true })}, "a:folder"},
		{"just written before /clear, wherever", clear, []Candidate{candidate("a", written), candidate("mine", written, read, onTopic)}, "mine:full a:full"},
		{"/clear leaves another terminal's work", clear, []Candidate{candidate("a", written, running), candidate("b", unfinished)}, "a:elsewhere b:elsewhere"},
		{"a resume", Start{Spot: main, Source: session.Resume, Session: "mine"}, []Candidate{candidate("a", written), candidate("mine", written)}, "a:resumed"},
		{"plain text", startup, []Candidate{candidate("a", written, func(c *Candidate) { c.Plain = true })}, "a:plain"},
		{"the newest unfinished conversation", startup, []Candidate{candidate("a", unfinished, running), candidate("b", unfinished), candidate("c", unfinished)}, "b:full c:open"},
		{"never silence", startup, []Candidate{candidate("a", unfinished, old)}, "a:old"},
		{"shown and not taken up", startup, []Candidate{candidate("a", written, read), candidate("b", unfinished, read), candidate("c", written, read, held)}, "a:open b:open"},
		{"a handover speaks for its conversation", startup, []Candidate{candidate("a", written), candidate("b", unfinished, by("a"))}, "a:full"},
		{"and returns if that went on and was cut short", startup, []Candidate{candidate("a", written, read), candidate("b", unfinished, by("a"))}, "a:full"},
		{"the answer to a nudge waits for its conversation", startup, []Candidate{candidate("a", written, unfinished, running)}, ""},
		{"finished work", startup, []Candidate{candidate("a", edited), candidate("b", edited)}, "a:finished"},
		{"old finished work", startup, []Candidate{candidate("a", edited, old)}, ""},
	} {
		var got []string
		c.start.Now = now
		for _, d := range AtStart(c.start, c.candidates) {
			got = append(got, fmt.Sprint(d.ID, ":", d.Delivery))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.rule, got, c.want)
		}
	}
}

func TestPromptTable(t *testing.T) {
	two := []Candidate{candidate("new", written), candidate("older", written)}
	for _, c := range []struct {
		rule    string
		prompt  Prompt
		about   string
		related string
		waiting []Candidate
		want    Gift
	}{
		{rule: "a review on a feature branch", prompt: Prompt{Intent: Review, Feature: "t", Delivered: two}, about: "new", want: Gift{RulesOnly, "", "t"}},
		{rule: "a review elsewhere", prompt: Prompt{Intent: Review}, related: "x", want: Gift{RulesOnly, "x", ""}},
		{rule: "about what was delivered", prompt: Prompt{Delivered: two, First: true, Feature: "t"}, about: "older", want: Gift{SecondPart, "older", ""}},
		{rule: "the search says so", prompt: Prompt{Delivered: two}, related: "older", want: Gift{SecondPart, "older", ""}},
		{rule: "it does not say which", prompt: Prompt{Intent: OnlyCarriesOn, Delivered: two}, want: Gift{SecondPart, "new", ""}},
		{rule: "another terminal has the newest", prompt: Prompt{Intent: OnlyCarriesOn, Delivered: []Candidate{candidate("new", held), two[1]}}, want: Gift{SecondPart, "older", ""}},
		{rule: "it carries on with other work", prompt: Prompt{Intent: CarriesOn, Delivered: two}, related: "x", want: Gift{Passages, "x", ""}},
		{rule: "first on a feature branch", prompt: Prompt{First: true, Feature: "t"}, related: "x", want: Gift{NotesOnly, "", "t"}},
		{rule: "and it says to carry on", prompt: Prompt{First: true, Feature: "t", Intent: OnlyCarriesOn}, waiting: two, want: Gift{Brief, "new", ""}},
		{
			rule: "only carry on", prompt: Prompt{Intent: OnlyCarriesOn}, want: Gift{Brief, "d", ""},
			waiting: []Candidate{candidate("a", written, held), candidate("b", unfinished, running), candidate("c", written, onTopic), candidate("d", unfinished, read)},
		},
		{rule: "nothing is free", prompt: Prompt{Intent: OnlyCarriesOn}, waiting: []Candidate{candidate("a", written, onTopic), candidate("b", edited)}, want: Gift{Pointer, "b", ""}},
		{rule: "it names work that cannot be placed", prompt: Prompt{Intent: CarriesOn}, waiting: two, want: Gift{Pointer, "new", ""}},
		{rule: "clearly about another thread", related: "x", waiting: two, want: Gift{Passages, "x", ""}},
		{rule: "anything else", prompt: Prompt{Delivered: two, First: true}, waiting: two},
	} {
		p := c.prompt
		p.Branch, p.About = "main", slices.IndexFunc(p.Delivered, func(d Candidate) bool { return d.ID == c.about })
		p.Waiting, p.Related = func() []Candidate { return c.waiting }, func() string { return c.related }
		if got := AtPrompt(p); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.rule, got, c.want)
		}
	}
}

func TestMembership(t *testing.T) {
	day := func(n int) time.Time { return now.AddDate(0, 0, n) }
	invoices, again := Branch{Name: "invoices", Born: day(1)}, Branch{Name: "invoices", Born: day(10)}
	store := Store{Dir: t.TempDir()}
	for _, c := range []struct {
		rule, id string
		day      int
		branches []Branch
		tookUp   string
		want     string
	}{
		{"on main, a conversation is its own thread", "a", 0, nil, "", "a"},
		{"unless it takes one up", "b", 0, nil, "a", "a"},
		{"work that moves to a new branch keeps its thread", "c", 2, []Branch{invoices}, "a", "a"},
		{"a feature branch is one thread", "d", 3, []Branch{invoices}, "", "a"},
		{"even renamed", "e", 4, []Branch{{Name: "billing", Former: []string{"invoices"}, Born: day(1)}}, "", "a"},
		{"a name used again is another", "f", 11, []Branch{again}, "", "f"},
		{"but not for a log from before", "g", 5, []Branch{again}, "", "a"},
		{"a conversation joins each branch that it edits on", "h", 12, []Branch{again, {Name: "fix", Born: day(12)}}, "", "f " + handover.AutomaticID("h fix")},
	} {
		m, err := store.File(Member{ID: c.id, Ended: day(c.day)}, c.branches, c.tookUp)
		if got := strings.Join(m.Threads, " "); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.rule, got, err, c.want)
		}
	}
	if err := store.Remove("b"); err != nil || len(store.Members("a")) != 5 {
		t.Errorf("got %v, and the members %+v", err, store.Members("a"))
	}
}
