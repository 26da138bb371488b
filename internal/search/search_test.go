package search

import (
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"takeover/internal/conversation"
)

var (
	monday = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)
	never  time.Time
)

type event = conversation.Event

func asked(s string) event   { return event{Kind: conversation.Prompt, Text: s} }
func replied(s string) event { return event{Kind: conversation.Reply, Text: s} }
func edited(s string) event  { return event{Kind: conversation.Edit, Path: s} }

func stream(events ...event) iter.Seq2[event, error] {
	return func(yield func(event, error) bool) {
		for i, e := range events {
			if e.Seq = i + 1; !yield(e, nil) {
				return
			}
		}
	}
}

func talk(id string, events ...event) Source {
	return Source{Document{ID: id, Kind: Conversation, Session: "session-" + id, Branch: "main", Created: monday}, fmt.Sprint(events),
		func() ([]Passage, error) { return FromEvents(stream(events...)) }}
}

func note(id, markdown string) Source {
	return Source{Document{ID: id, Kind: Written, Created: monday}, markdown, func() ([]Passage, error) { return FromText(markdown), nil }}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openAt(t testing.TB, path string) *Index {
	t.Helper()
	x, err := Open(path)
	check(t, err)
	t.Cleanup(func() { check(t, x.Close()) })
	return x
}

func indexOf(t testing.TB, sources ...Source) *Index {
	t.Helper()
	x := openAt(t, filepath.Join(t.TempDir(), "a #1 %41 folder", "index"))
	check(t, x.Sync(sources, never, nil))
	return x
}

// found lists the references of a search's hits.
func found(t testing.TB, q Query, indexes ...*Index) string {
	t.Helper()
	hits, err := Search(q, indexes...)
	check(t, err)
	var refs []string
	for _, h := range hits {
		refs = append(refs, h.Ref().String())
	}
	return strings.Join(refs, " ")
}

func expect(t testing.TB, x *Index, q Query, want string) {
	t.Helper()
	if got := found(t, q, x); got != want {
		t.Errorf("%+v found %q, want %q", q, got, want)
	}
}

func TestAQueryNeedNotBeWordedAsTheText(t *testing.T) {
	x := indexOf(t, talk("a",
		replied("We chose Postgres over Redis, because sessions must survive restarts."),
		replied("parseHTTPHeader drops the max_retry_count of URLs."),
		replied("See internal/auth/token.go, fixed in v1.22.3."),
		replied("認証トークンの有効期限を延長しました。"),
		replied("数据库连接池已经关闭"),
		replied("Le café est fermé; ПРИВЕТ")))
	for query, want := range map[string]string{
		"redis postgres": "a:1", "why did the session not survive restarting?": "a:1", "postg": "a:1",
		"http header": "a:2", "parse_http_header": "a:2", "parsehttpheader": "a:2", "maxRetryCount": "a:2", "url": "a:2",
		"auth/token.go": "a:3", "1.22.3": "a:3",
		"有効期限": "a:4", "ﾄｰｸﾝ": "a:4", "た": "a:4", "连接池": "a:5", "闭": "a:5",
		"CAFE": "a:6", "привет": "a:6",
		`"over redis"`: "a:1", `"redis over"`: "", `header "must survive"`: "a:1", `header "never said"`: "a:2", "of": "a:2",
		"kubernetes": "", "": "",
	} {
		expect(t, x, Query{Text: query}, want)
	}
}

func TestFiltersNarrowByPassage(t *testing.T) {
	early, later := replied("cache warmed early"), replied("cache emptied later on")
	early.Time, later.Time, later.Branch = monday, monday.AddDate(0, 0, 9), "fix/Cache"
	x := indexOf(t, talk("a", early, later), note("b", "a cache of another kind"))
	expect(t, x, Query{Text: "cache", Since: monday.AddDate(0, 0, 1)}, "a:2")
	expect(t, x, Query{Text: "cache", Branch: "fix/Cache"}, "a:2")
	expect(t, x, Query{Text: "cache", Branch: "fix"}, "")
	expect(t, x, Query{Text: "cache warmed", Limit: 1}, "a:1")
}

func TestFileFindsTheTurnsThatEditedOrNamedIt(t *testing.T) {
	x := indexOf(t, talk("a",
		asked("make logins quicker"), replied("The pool is too small."), edited("/src/app/db/pool.go"), replied("Raised it to ten."),
		asked("now the docs"), edited("/src/app/web/pool.go"), edited("/src/app/db/spool.go"), replied("The docs say ten."),
	), note("b", "Leave pool.go alone."), note("c", "Leave db/pool.go.bak alone."))
	got := strings.Fields(found(t, Query{File: "db/pool.go"}, x))
	if slices.Sort(got); strings.Join(got, " ") != "a:1 a:2 a:3 a:4 b:1" {
		t.Errorf("found %v", got)
	}
	expect(t, x, Query{File: `db\pool.go`, Text: "ten"}, "a:4")
}

func TestAnErrorLeadsToItsExplanation(t *testing.T) {
	failure := event{Kind: conversation.Command, Text: "make", Outcome: conversation.Failed, Output: "ld: undefined symbol _frob"}
	x := indexOf(t, talk("a", failure, edited("Makefile"), replied("The library was linked in the wrong order."), replied("Done.")),
		talk("b", asked("I get: EACCES opening socket"), replied("Your user is not in the docker group.")))
	expect(t, x, Query{Text: "undefined symbol: _frob"}, "a:1 a:3")
	expect(t, x, Query{Text: "EACCES opening socket"}, "b:1 b:2")
}

func TestForksAndSummariesFoldIntoTheOriginal(t *testing.T) {
	const finding = "The exporter leaks one file handle for each retry, since the deferred close runs after the loop."
	fork := talk("fork", replied(finding), event{Kind: conversation.Summary, Text: "Earlier work covered invoices. " + finding})
	hits, err := Search(Query{Text: "exporter leak"}, indexOf(t, talk("a", replied(finding)), fork))
	check(t, err)
	if len(hits) != 1 || hits[0].Repeats != 2 || hits[0].Passage.Speaker != Assistant {
		t.Errorf("got %+v", hits)
	}
}

func TestAnEditedEntryOutranksTheOneItReplaced(t *testing.T) {
	old := note("old", "Deploy on Friday. Deploy!")
	old.Replaced = true
	x := indexOf(t, note("new", "Do not deploy on Friday, but wait for the freeze to end, as the team agreed."), old)
	expect(t, x, Query{Text: "deploy friday"}, "new:1 old:1")
	hits, _ := Search(Query{Text: "deploy"}, x)
	if out := Format(hits, Style{}, monday); strings.Count(out, "replaced by an edit") != 1 {
		t.Error(out)
	}
}

func TestAskingWhatTheUserSaidFavoursTheirWords(t *testing.T) {
	x := indexOf(t, talk("a", replied("Tabs it is."), asked("always indent with tabs")))
	expect(t, x, Query{Text: "tabs"}, "a:1 a:2")
	expect(t, x, Query{Text: "what did the user say about tabs?"}, "a:2 a:1")
}

func TestIndexesRankAsOne(t *testing.T) {
	a, b := indexOf(t, note("one", "walrus")), indexOf(t, note("both", "walrus and narwhal"))
	if got := found(t, Query{Text: "narwhal walrus"}, a, b); got != "both:1 one:1" {
		t.Error(got)
	}
}

func TestRelatedDiscountsAPassingMentionInALongConversation(t *testing.T) {
	long := append(slices.Repeat([]event{replied("filler")}, 200), replied("stripe"), replied("webhook"))
	relations, err := indexOf(t, talk("short", asked("stripe webhook")), talk("long", long...)).Related("stripe webhook", 2, chooseFirst)
	if err != nil || len(relations) != 2 || relations[0].Share != 1 || relations[1].Document.ID != "long" || relations[1].Share > 0.2 {
		t.Errorf("got %+v, %v", relations, err)
	}
}

func TestATextIsFoundByItsTitle(t *testing.T) {
	handoff := note("key", "nothing here")
	handoff.Title = "Quarterly numbers"
	expect(t, indexOf(t, handoff), Query{Text: "arterly"}, "key:1")
}

func TestRelatedKnowsWhatIsDistinctiveAmongTwoDocuments(t *testing.T) {
	x := indexOf(t,
		talk("pay", asked("Please fix the Stripe webhook signature check"), replied("The webhook body was parsed before its signature was verified.")),
		talk("css", asked("Please fix the tests and add dark mode"), replied("I added a palette.")))
	relate := func(prompt string) []Relation {
		relations, err := x.Related(prompt, 3, chooseFirst)
		check(t, err)
		return relations
	}
	if r := relate("can you fix the stripe webhooks again?"); len(r) != 1 || r[0].Document.ID != "pay" || r[0].Share != 1 ||
		len(r[0].Rarity) != 2 || r[0].Rarity["stripe"] <= 0 || r[0].Rarity["webhook"] <= 0 || r[0].Hits[0].Passage.N != 1 {
		t.Errorf("the same work: %+v", r)
	}
	if r := relate("please add a test and fix the build"); len(r) != 0 {
		t.Errorf("everyday words: %+v", r)
	}
	if r := relate("port the billing exporter to Rust with a signature"); len(r) != 1 || r[0].Share > 0.25 {
		t.Errorf("one word by chance: %+v", r)
	}
	if r := relate("look:\n" + strings.Repeat("at frame 12 of lib\n", 5000) + "is that the dark palette?"); len(r) != 1 || r[0].Document.ID != "css" {
		t.Errorf("pasted text: %+v", r)
	}
}

func chooseFirst([]Relation) int { return 0 }
