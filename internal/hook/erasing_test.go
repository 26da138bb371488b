package hook

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"takeover/internal/conversation"
	"takeover/internal/search"
	"takeover/internal/workspace"
)

// holders returns the files of the state folder that have the text in them.
func (w *world) holders(text string) (paths []string) {
	w.must(filepath.WalkDir(filepath.Join(w.home, "state"), func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(strings.ToLower(string(data)), strings.ToLower(text)) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func (w *world) search(query string) string {
	var searcher workspace.Searcher
	searcher.Add(w.workspace())
	hits, err := searcher.Search(search.Query{Text: query})
	if w.must(err); len(searcher.Problems) > 0 {
		w.Error(searcher.Problems)
	}
	if len(hits) == 0 {
		return ""
	}
	return search.Format(hits, search.Style{}, time.Now())
}

func (w *world) expectErased(text string) {
	w.Helper()
	if found, holders := w.search(text), w.holders(text); found != "" || len(holders) > 0 {
		w.Errorf("%q is still in %q, and the search gives:\n%s", text, holders, found)
	}
}

func TestForgettingAnEntryErasesItsConversation(t *testing.T) {
	w := newWorld(t)
	c := w.terminal()
	c.start()
	c.turn("/handover", "# Session Handover - first draft")
	c.turn("Always log in as zanzibar for this", "Done.")
	c.turn("/handover", "# Session Handover - Login as zanzibar")
	c.end("other")
	w.converse("continue", "login.go", "Done.")
	w.expect(w.search("zanzibar"), "log in as")

	item, err := w.workspace().Editable("")
	w.must(err)
	done, err := w.workspace().Forget(item)
	if w.must(err); len(done.Staying) != 1 || done.Conversation != conversation.ShortID(c.session) {
		t.Errorf("got %+v", done)
	}
	c.end("other")
	w.expectErased("zanzibar")
	w.expect(w.file(), "first draft", "!zanzibar")
}

func TestForgettingAReference(t *testing.T) {
	w := newWorld(t)
	w.git("checkout", "-qb", "invoices")
	w.converse("Add an invoice export. Never touch the vendor folder.", "export.go", "We use integers, because zanzibar lost a cent.")
	page, err := w.workspace().Thread("")
	w.must(err)
	for _, item := range page.Items {
		ref := item.Ref
		if strings.Contains(item.Text, "zanzibar") {
			ref, _, _ = strings.Cut(ref, ".")
		} else if !strings.Contains(item.Text, "vendor") {
			continue
		}
		_, _ = w.workspace().ForgetRef(ref) // an erased passage takes its other items with it
	}
	w.expectErased("zanzibar")
	w.expect(w.search("vendor"), "Never touch")
	c := w.terminal()
	c.start()
	w.expect(c.ask("rename amount to total"), "!vendor")
}

func TestOffKeepsDeliversAndSearchesNothing(t *testing.T) {
	w := newWorld(t)
	w.handOver("Fix the zanzibar rounding", "coupon.go", couponHandover)
	w.must(w.workspace().TurnOff(false))
	c := w.terminal()
	w.expectSilence(c.begin("startup"))
	c.turn("Plan the timbuktu launch", "Done.")
	w.expect(c.prompt("/handover").Reason, "takeover on")
	c.end("other")
	w.expectErased("timbuktu")
	w.expect(w.search("zanzibar"), "!rounding")

	w.must(w.workspace().TurnOff(true))
	w.must(w.workspace().TurnOn())
	c.end("other")
	w.expectErased("zanzibar")
	w.expectErased("timbuktu")
}

func TestPruningReachesTheEndOfALargeFolder(t *testing.T) {
	w := newWorld(t)
	for i := range 3000 {
		w.write(filepath.Join(w.home, "state", "sessions", strings.Repeat("0", 5)+time.Duration(i).String()+".jsonl"), "")
	}
	w.later = 40 * 24 * time.Hour
	for calls := 0; len(w.stateFiles("sessions/*.jsonl")) > 0; calls++ {
		if w.workspace().Prune(); calls > 3000 {
			t.Fatal("pruning makes no progress")
		}
	}
}

func TestForgettingAConversationErasesItsAnswerToTheNudge(t *testing.T) {
	w := newWorld(t)
	c := w.working(request, "upload.go")
	c.stopAt(830_000)
	w.expect(c.send(Input{Event: stop, StopHookActive: true, LastAssistantMessage: "# Session Handover - zanzibar"}).SystemMessage, "nearly full")
	c.end("other")
	item, err := w.workspace().Find(c.session)
	w.must(err)
	_, err = w.workspace().Forget(item)
	w.must(err)
	w.expectErased("zanzibar")
}

func TestSessionWithCaptureOffIsRecordedByNoOther(t *testing.T) {
	w := newWorld(t)
	t.Setenv("TAKEOVER_CAPTURE", "off")
	c := w.working("Plan the zanzibar launch", "plan.go")
	c.kill()
	t.Setenv("TAKEOVER_CAPTURE", "on")
	w.expectSilence(w.terminal().begin("startup"))
	w.later = 40 * 24 * time.Hour
	w.workspace().Prune()
	if _, known := w.workspace().Sessions.Load(c.session); !known {
		t.Error("nothing says any more that its log must not be read")
	}
	w.expectErased("zanzibar")
}

func TestSearchDoesNotWaitForTheDailyRoundToDropWhatHasExpired(t *testing.T) {
	w := newWorld(t)
	c := w.terminal()
	c.start()
	c.turn("Plan the timbuktu launch", "Done.")
	c.end("other")
	w.expect(w.search("timbuktu"), "Plan the")
	w.must(os.Remove(c.transcript()))
	w.expectErased("timbuktu") // its log is dated long ago
}
