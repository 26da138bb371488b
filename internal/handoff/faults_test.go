package handoff

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"takeover/internal/safefile"
)

func rewriteFile(t testing.TB, path string, change func([]byte) []byte) {
	t.Helper()
	check(t, os.WriteFile(path, change(must(os.ReadFile(path))), 0o600))
}

var damages = map[string]func([]byte) []byte{
	"emptied":   func([]byte) []byte { return nil },
	"zeroed":    func(data []byte) []byte { return make([]byte, len(data)) },
	"cut short": func(data []byte) []byte { return data[:max(len(data)-3, 0)] },
	"altered":   func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("Title"), []byte("Tible")) },
	"garbled":   func(data []byte) []byte { return bytes.ReplaceAll(data, []byte(`"key"`), []byte(`?????`)) },
}

func TestADamagedRecordHidesNoOther(t *testing.T) {
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			save(s, "a", "b", "c")
			rewriteFile(t, s.recordPath("b"), damage)
			check(t, s.Reopen())
			if _, err := s.Load("b", 0); err == nil || !strings.Contains(err.Error(), s.recordPath("b")) {
				t.Errorf("loading it: %v", err)
			}
			equal(t, "found", keysOf(s.Search(Filter{Query: "text of"})), "a c")
			stats := must(s.Stats())
			equal(t, "listed or reported", stats.Current.Handoffs+len(stats.Damaged), 3)
			save(s, "b")
			equal(t, "count after saving over it", len(must(another(s).List())), 3)
			equal(t, "the damaged file is kept", len(must(os.ReadDir(s.trashDir()))), 1)
		})
	}
}

func TestADamagedIndexIsRebuilt(t *testing.T) {
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			s.limits.Count = 3
			save(s, "a", "b", "c", "a")
			must(s.AddComment(CommentRequest{Key: "c", Content: "x"}))
			before := must(s.List())
			rewriteFile(t, filepath.Join(s.dir, "index"), damage)
			equal(t, "list", must(another(s).List()), before)
			rewriteFile(t, filepath.Join(s.dir, "index"), damage)
			equal(t, "evicted", save(another(s), "d").Evicted, "b")
			equal(t, "next comment", must(s.AddComment(CommentRequest{Key: "a", Content: "x"})).ID, "c-2")
		})
	}
}

// A power cut can keep a synced record and lose the index's unsynced lines.
func TestAnOutdatedIndexIsRebuilt(t *testing.T) {
	s := newStore(t)
	save(s, "a")
	index := filepath.Join(s.dir, "index")
	outdated := must(os.ReadFile(index))
	save(s, "b")
	later := time.Now().Add(time.Second)
	check(t, errors.Join(os.WriteFile(index, outdated, 0o600), os.Chtimes(s.recordsDir(), later, later)))
	equal(t, "keys", keysOf(another(s).List()), "a b")
}

func TestAKilledMergeIsCompleted(t *testing.T) {
	s := newStore(t)
	save(s, "a", "b")
	check(t, s.transact(func(t *transaction) error {
		merged := combine([]*record{must(s.read("a")), must(s.read("b"))})
		merged.Key, merged.Saved = "m", t.next()
		merged.Displaces = []displacement{{"a", 1, Merged}, {"b", 2, Merged}}
		defer t.index.close() // as a kill would
		return t.write(merged)
	}))
	equal(t, "keys", keysOf(another(s).List()), "m")
	equal(t, "versions in the trash", len(must(s.Trash())), 2)
}

func TestAClockSetBack(t *testing.T) {
	s := newStore(t)
	s.limits.Count = 2
	setClock(s, "2026-06-01T00:00:00Z")
	save(s, "a")
	setClock(s, "2001-01-01T00:00:00Z")
	equal(t, "evicted", save(s, "b", "c").Evicted, "a")
	setClock(s, "2026-06-02T00:00:00Z")
	must(s.Restore("a", 0, true))
	equal(t, "conversation", conversation(s, "a"), "text of a")
}

func TestAHeldLockIsReported(t *testing.T) {
	s := newStore(t)
	save(s, "a")
	defer must(safefile.Lock(s.dir, time.Second))()
	s.lockWait = time.Millisecond
	_, err := s.Save(request("a", "new"))
	equal(t, "locked", errors.Is(err, safefile.ErrLocked), true)
}

func TestTheIndexStaysSmall(t *testing.T) {
	s := newStore(t)
	s.limits.Count = 3
	for i := range 2 * spareLines {
		if evicted := save(s, fmt.Sprint(i)).Evicted; i >= 3 && evicted != fmt.Sprint(i-3) {
			t.Fatalf("saving %d evicted %q", i, evicted)
		}
	}
	if lines := bytes.Count(must(os.ReadFile(filepath.Join(s.dir, "index"))), []byte("\n")); lines > spareLines+10 {
		t.Errorf("the index has %d lines", lines)
	}
}

// The files in testdata/v1 were written by the first release, and every later one must open them.
func TestFormatVersion1(t *testing.T) {
	s := newStore(t)
	check(t, os.CopyFS(s.dir, os.DirFS("testdata/v1")))
	setClock(s, "2026-01-03T00:00:00Z")
	equal(t, "keys", keysOf(s.List()), "Login-bug notes")
	equal(t, "handoff", must(s.Load("Login-bug", 0)), Handoff{
		Info: Info{
			Key: "Login-bug", Title: "ログイン", FromAI: "claude", FromProject: "shop", CreatedAt: "2026-01-02T03:04:05.000Z", Summary: "Two\nlines",
			CommentCount: 1, MessageCount: 2, ConversationBytes: 33, Status: Pending, NextAction: "Run the tests", Tags: []string{"auth"},
		},
		Comments:     []Comment{{"c-1", "Aki", "Looks right", "2026-01-02T03:04:05.000Z"}},
		Conversation: "## User\nWhy?\n## Assistant\nCookie\n",
	})
	must(s.Restore("notes", 0, true))
	equal(t, "restored", conversation(s, "notes"), "earlier")
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	s := newStore(t)
	save(s, "a")
	rewriteFile(t, s.recordPath("a"), func(data []byte) []byte { return bytes.Replace(data, []byte(" 1 "), []byte(" 2 "), 1) })
	if _, err := s.Append(AppendRequest{Key: "a", Chunk: "x"}); err == nil || !strings.Contains(err.Error(), "newer takeover") {
		t.Errorf("got %v", err)
	}
}

// Two processes, whose index is sometimes lost, must behave like one plain list.
func TestAgainstAModel(t *testing.T) {
	limits := newStore(t).limits
	limits.Count = 4
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		first := Open(must(os.MkdirTemp(root, "")), limits, nil)
		first.durable = false
		anyStore := rapid.SampledFrom([]*Store{first, another(first)})
		anyKey := rapid.SampledFrom([]string{"a", "A", "b", "c", "d", "e", "f"})
		var listed, byAge []string
		texts := map[string]string{}
		drop := func(key string) {
			is := func(k string) bool { return k == key }
			listed, byAge = slices.DeleteFunc(listed, is), slices.DeleteFunc(byAge, is)
			delete(texts, key)
		}
		t.Repeat(map[string]func(*rapid.T){
			"save": func(t *rapid.T) {
				key, evicted := anyKey.Draw(t, "key"), ""
				if texts[key] == "" {
					if len(listed) == limits.Count {
						evicted = byAge[0]
						drop(evicted)
					}
					listed = append(listed, key)
				}
				byAge = append(slices.DeleteFunc(byAge, func(k string) bool { return k == key }), key)
				texts[key] = "text of " + key
				if got := save(anyStore.Draw(t, "store"), key).Evicted; got != evicted {
					t.Fatalf("evicted %q, want %q", got, evicted)
				}
			},
			"append": func(t *rapid.T) {
				key := anyKey.Draw(t, "key")
				if _, err := anyStore.Draw(t, "store").Append(AppendRequest{Key: key, Chunk: "+"}); (err == nil) != (texts[key] != "") {
					t.Fatalf("append: %v", err)
				} else if err == nil {
					texts[key] += "+"
				}
			},
			"clear": func(t *rapid.T) {
				key := anyKey.Draw(t, "key")
				if err := anyStore.Draw(t, "store").Clear(key, false); (err == nil) != (texts[key] != "") {
					t.Fatalf("clear: %v", err)
				}
				drop(key)
			},
			"lose the index": func(*rapid.T) { _ = os.Remove(filepath.Join(first.dir, "index")) },
			"list": func(t *rapid.T) {
				s := anyStore.Draw(t, "store")
				infos, err := s.List()
				if got := keysOf(infos, err); got != strings.Join(listed, " ") {
					t.Fatalf("listed %q, want %q", got, listed)
				}
				for _, info := range infos {
					if want := texts[info.Key]; conversation(s, info.Key) != want || info.ConversationBytes != len(want) {
						t.Fatalf("%+v does not hold %q", info, want)
					}
				}
			},
		})
	})
}
