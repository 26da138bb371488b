package viewer

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

func labels(rows []row) (all []string) {
	for _, r := range rows {
		all = append(all, r.Label)
	}
	return all
}

func TestPagesHoldEveryMessageOnce(t *testing.T) {
	w := newWorld(t)
	turns := longTalk(400 << 10)
	w.converse(1, turns...)
	w.must(w.project().ImportAll())
	brief := view[document](w, view[list](w, w.project().address("projects", "conversations")).Rows[0].Show)
	address := brief.Tabs[1].Show
	var prompts []string
	pages := view[document](w, address).Pages
	for page := 1; page <= pages; page++ {
		for _, b := range view[document](w, fmt.Sprint(address, "?page=", page)).Blocks {
			if b.Role == rolePerson {
				prompts = append(prompts, b.HTML)
			}
		}
	}
	if pages < 5 || len(prompts) != len(turns)/2 || len(slices.Compact(prompts)) != len(turns)/2 {
		t.Errorf("%d pages hold %d of %d prompts", pages, len(prompts), len(turns)/2)
	}
	if got := view[document](w, address+"?page=9999").Page; got != pages {
		t.Errorf("a page past the end is page %d of %d", got, pages)
	}
}

func TestAHitOpensAtItsMatch(t *testing.T) {
	w := newWorld(t)
	turns := append(longTalk(300<<10), "And then?", "The quokka ate it.")
	w.converse(1, turns...)
	w.save("long", strings.Join(turns[:len(turns)-1], "\n")+"\nA Quokka sat here.")
	hits := view[list](w, "search?q=quokkas").Rows
	if len(hits) != 2 {
		t.Fatalf("the hits are %+v", hits)
	}
	for _, hit := range hits {
		d := view[document](w, hit.Show)
		if d.Page == 1 || !slices.ContainsFunc(d.Blocks, func(b block) bool { return b.Found && strings.Contains(b.HTML, "uokka") }) {
			t.Errorf("%s opens page %d, without the match", hit.Show, d.Page)
		}
	}
}

func TestTagsNarrowTheHandoffsAndLongListsAreShortened(t *testing.T) {
	w := newWorld(t)
	w.save("one", "text", "a")
	w.save("both", "text", "a", "b")
	w.save("none", "text")
	withA := view[list](w, view[list](w, "handoffs").Filters[0].List)
	if got := labels(withA.Rows); !slices.Equal(got, []string{"both", "one"}) {
		t.Errorf("with a: %q", got)
	}
	if got := labels(view[list](w, withA.Filters[1].List).Rows); !slices.Equal(got, []string{"both"}) || withA.Filters[0].List != "handoffs" {
		t.Errorf("with a and b: %q; without a: %s", got, withA.Filters[0].List)
	}
	for i := range listRows {
		w.save(fmt.Sprint("k", i), "text")
	}
	if short, all := view[list](w, "handoffs"), view[list](w, "handoffs?rows=200"); short.More != 3 || len(all.Rows) != listRows+3 {
		t.Errorf("%d are left out, of %d", short.More, len(all.Rows))
	}
}

func TestAProjectThatIsOffShowsNothing(t *testing.T) {
	w := newWorld(t)
	w.converse(1, "Feed the quokka", "It is fed.")
	w.must(w.project().ImportAll())
	threads := view[list](w, "projects").Rows[0].List
	thread := view[list](w, threads).Rows[0].Show
	addresses := []string{threads, thread, view[document](w, thread).Members[0].Show, view[list](w, "search?q=quokka").Rows[0].Show, "search?q=quokka"}
	before := w.Home().Revision()
	for _, on := range []bool{true, false} {
		for _, address := range addresses {
			if strings.Contains(w.get(address).Body.String(), "Feed the") != on {
				t.Errorf("on is %t, and %s gives %s", on, address, w.get(address).Body)
			}
		}
		w.must(w.project().TurnOff(false))
	}
	if rows := view[list](w, "projects").Rows; len(rows) > 0 || w.Home().Revision() == before {
		t.Errorf("the projects are %+v, or the revision stayed", rows)
	}
}

func TestAWrongAddressIsRefused(t *testing.T) {
	w := newWorld(t)
	p := w.project()
	for _, address := range []string{
		"nothing", "handoff/", "handoff/gone", "removed/gone/1", "thread/0123456789abcdef/1", "projects/../threads",
		p.address("entry", ""), p.address("entry", "../repo"), p.address("thread", "abc"), p.address("conversation", "xyz"), p.address("projects", "other"),
	} {
		if reply := w.get(address); reply.Code != http.StatusNotFound {
			t.Errorf("%s: %d %s", address, reply.Code, reply.Body)
		}
	}
	if _, err := StoreView(w.Store, p.address("projects", "threads")); err == nil {
		t.Error("the store's view reaches a project")
	}
}

func TestATicketGivesTheTokenOnce(t *testing.T) {
	site := &Site{Token: "the-token"}
	redeems := func(ticket string) bool {
		request, reply := httptest.NewRequest(http.MethodPost, "/", nil), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer "+ticket)
		site.ServeHTTP(reply, request)
		return strings.Contains(reply.Body.String(), "the-token")
	}
	before := redeems("")
	ticket := site.Ticket()
	if got := []bool{before, redeems("wrong"), redeems(ticket), redeems(ticket)}; !slices.Equal(got, []bool{false, false, true, false}) {
		t.Errorf("none, a wrong one, the right one and that again gave %v", got)
	}
}
