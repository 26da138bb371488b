package conversation_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"takeover/internal/agent/claude/claudetest"
	"takeover/internal/conversation"
	ct "takeover/internal/conversation/conversationtest"
)

const (
	id     = claudetest.SessionID
	secret = "ghp_" + "R4nd0mT0k3nV4lu3Th4tL00ksR34l9xQ2zKpW"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func updated(t testing.TB, store conversation.Store, log string) conversation.Header {
	t.Helper()
	h, err := store.Update(format(), "", log, time.Time{})
	must(t, err)
	return h
}

func loaded(t testing.TB, store conversation.Store) *conversation.Record {
	t.Helper()
	record, err := store.Load(id)
	must(t, err)
	return record
}

// onDisk returns all that a store holds, and lets change rewrite each file.
func onDisk(t testing.TB, store conversation.Store, change func(path, content string) string) (all string) {
	paths, _ := filepath.Glob(filepath.Join(store.Dir, "?", "*.*[dl]")) // the pattern is sound
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if must(t, err); change != nil {
			ct.Write(t, path, change(path, string(content)))
		}
		all += string(content)
	}
	return all
}

func TestUpdatesAddUpToARead(t *testing.T) { ct.AddsUp(t, format(), generated(t, 300_000), 9973) }

func TestAKilledUpdateLeavesNothingTwice(t *testing.T) {
	store, log := conversation.Store{Dir: t.TempDir()}, asked()
	path := log.File(t)
	updated(t, store, path)
	onDisk(t, store, func(path, content string) string {
		if strings.HasSuffix(path, ".jsonl") {
			content += `{"n":2,"kind":"prompt","text":"b"}` + "\n" + `{"n":3,"ki`
		}
		return content
	})
	ct.Expect(t, ct.Told(loaded(t, store)), "prompt a")
	updated(t, store, ct.Write(t, path, log.User("b").String()))
	ct.Expect(t, ct.Told(loaded(t, store)), "prompt a", "prompt b")
}

func TestAReplacedLogIsReadAfreshButAnEmptyOneIsNot(t *testing.T) {
	store, path := conversation.Store{Dir: t.TempDir()}, asked().File(t)
	updated(t, store, path)
	updated(t, store, ct.Write(t, path, new(claudetest.Log).User("other").Reply("ok").String()))
	_, err := store.Update(format(), id, ct.Write(t, path, ""), time.Time{})
	must(t, err)
	ct.Expect(t, ct.Told(loaded(t, store)), "prompt other", "reply ok")
}

func TestPastTheDeadlineARecordHasBothEnds(t *testing.T) {
	store, path := conversation.Store{Dir: t.TempDir()}, ct.Save(t, generated(t, 6<<20))
	h, err := store.Update(format(), "", path, time.Now())
	must(t, err)
	part, whole := ct.Told(loaded(t, store)), ct.Told(ct.Read(t, format(), path))
	if !h.Partial || len(part) >= len(whole) || part[0] != whole[0] || part[len(part)-1] != whole[len(whole)-1] || updated(t, store, path).Partial {
		t.Errorf("got %d of %d events, and %+v", len(part), len(whole), h)
	}
	ct.Expect(t, ct.Told(loaded(t, store)), whole...)
}

func TestNoPromptLeavesNoRecord(t *testing.T) {
	store := conversation.Store{Dir: t.TempDir()}
	h := updated(t, store, new(claudetest.Log).Reply("hello").File(t))
	if _, err := store.Header(id); h.Prompts != 0 || !errors.Is(err, fs.ErrNotExist) || onDisk(t, store, nil) != "" {
		t.Errorf("got %+v, %v", h, err)
	}
}

func TestNoSecretReachesTheDisk(t *testing.T) {
	store := conversation.Store{Dir: t.TempDir()}
	log := asked().User(secret).Todos(secret, "pending").Bash("make "+secret, 1, "error: "+secret).Edit(secret).Summary(secret).
		Line(`{"type":"custom-title","customTitle":"`+secret+`"}`).Line(`{"type":"queue-operation","operation":"enqueue","content":"`+secret+`"}`).
		Call("Bash", `{"command":"git commit -qm `+secret+`"}`).Reply(secret)
	if h := updated(t, store, log.File(t)); h.Secrets == 0 || strings.Contains(onDisk(t, store, nil), secret[4:]) {
		t.Errorf("counted %d in %s", h.Secrets, onDisk(t, store, nil))
	}
}

func TestNewerRulesRedactAnOldRecord(t *testing.T) {
	store := conversation.Store{Dir: t.TempDir()}
	missed := strings.Repeat("x", len(secret))
	updated(t, store, asked().User(missed).Reply(missed).File(t))
	onDisk(t, store, func(_, content string) string {
		return regexp.MustCompile(`"redaction":\d+`).ReplaceAllString(strings.ReplaceAll(content, missed, secret), `"redaction":0`)
	})
	if n := len(loaded(t, store).Events); n != 3 || strings.Contains(onDisk(t, store, nil), secret) {
		t.Errorf("%d events in %s", n, onDisk(t, store, nil))
	}
}

func TestANewerRecordIsLeftAlone(t *testing.T) {
	store, path := conversation.Store{Dir: t.TempDir()}, asked().File(t)
	updated(t, store, path)
	onDisk(t, store, func(_, content string) string { return strings.Replace(content, `"version":1`, `"version":2`, 1) })
	if _, err := store.Update(format(), id, path, time.Time{}); !errors.Is(err, conversation.ErrNewer) {
		t.Errorf("got %v", err)
	}
}

func TestWhatWasForgottenNeverReturns(t *testing.T) {
	store, path := conversation.Store{Dir: t.TempDir()}, asked().User("private").User("c").Reply("private too").File(t)
	updated(t, store, path)
	must(t, store.ForgetEvent(id, 2))
	must(t, store.ForgetEvent(id, 4))
	before := onDisk(t, store, nil)
	must(t, store.Remove(id))
	updated(t, store, path)
	if all := before + onDisk(t, store, nil); strings.Contains(all, "private") || loaded(t, store).Events[1].Seq != 3 {
		t.Errorf("the store holds %s", all)
	}
	must(t, store.Forget(id))
	if _, err := store.Update(format(), "", path, time.Time{}); !errors.Is(err, conversation.ErrForgotten) || onDisk(t, store, nil) != "" {
		t.Errorf("got %v", err)
	}
}

func TestAnIgnoredPeriodIsNotRecorded(t *testing.T) {
	log := asked()
	from := log.Now().Add(time.Millisecond)
	log.User("private").Todos("private", "pending").Reply("private")
	store := conversation.Store{Dir: t.TempDir(), Ignore: []conversation.Period{{From: from, To: log.Now()}}}
	updated(t, store, log.User("b").File(t))
	ct.Expect(t, ct.Told(loaded(t, store)), "prompt a", "prompt b")
	if all := onDisk(t, store, nil); strings.Contains(all, "private") {
		t.Errorf("the store holds %s", all)
	}
}

func TestResolveTakesAPrefixOrAWholeID(t *testing.T) {
	store := conversation.Store{Dir: t.TempDir()}
	updated(t, store, asked().File(t))
	for prefix, want := range map[string]int{id: 1, conversation.ShortID(id)[:3]: 1, "zz": 0, "": 0} {
		if got := len(store.Resolve(prefix)); got != want {
			t.Errorf("%q found %d", prefix, got)
		}
	}
}

func BenchmarkHeadersOfAThousand(b *testing.B) {
	store, path := conversation.Store{Dir: b.TempDir()}, asked().Reply("ok").File(b)
	for i := range 1000 {
		_, err := store.Update(format(), strconv.Itoa(i), path, time.Time{})
		must(b, err)
	}
	for b.Loop() {
		if n := len(store.Headers()); n != 1000 {
			b.Fatalf("got %d", n)
		}
	}
}
