package handoff

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"takeover/internal/testhome"
)

// secret is put together here so that scanners do not take this file for a leak.
const secret = "ghp_" + "k3Jd9Qw7Zx2Lm8Vb4Nc6Ty1Ru5Hs0Pf3Ga9E"

func newStore(t testing.TB) *Store {
	t.Helper()
	home := testhome.Set(t)
	settings, _ := ReadSettings()
	s := Open(filepath.Join(home, "state", "store"), settings.Limits, nil)
	s.durable = false
	return s
}

// another returns the same store as a new process would see it.
func another(s *Store) *Store {
	other := Open(s.dir, s.limits, nil)
	other.now, other.durable = s.now, s.durable
	return other
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %#v, want %#v", what, got, want)
	}
}

func request(key, conversation string) SaveRequest {
	return SaveRequest{Key: key, Title: "Title", Summary: "Summary", Conversation: conversation}
}

func save(s *Store, keys ...string) (last Receipt) {
	for _, key := range keys {
		last = must(s.Save(request(key, "text of "+key)))
	}
	return last
}

func keysOf(infos []Info, err error) string {
	var keys []string
	for _, info := range must(infos, err) {
		keys = append(keys, info.Key)
	}
	return strings.Join(keys, " ")
}

func conversation(s *Store, key string) string { return must(s.Load(key, 0)).Conversation }

func setClock(s *Store, at string) {
	now := must(time.Parse(time.RFC3339, at))
	s.now = func() time.Time { return now }
}

// holds reports whether any file under dir has phrase in it.
func holds(dir, phrase string) (found bool) {
	_ = filepath.WalkDir(dir, func(path string, _ os.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		found = found || strings.Contains(string(data), phrase)
		return nil
	})
	return found
}

func TestTextComesBackByteForByte(t *testing.T) {
	s := newStore(t)
	for _, text := range []string{"\ufeffa\r\nb\r", "  padded \n\n", "nul\x00 \x1b[31m", "\xff\xfe\x80", "takeover-handoff 1 0\n{}\n[]\n", strings.Repeat("日本語😀", 1<<20/13)} {
		must(s.Save(request("k", text)))
		if got := conversation(another(s), "k"); got != text {
			t.Errorf("saved %.40q, loaded %.40q", text, got)
		}
	}
}

func TestSaveRefusals(t *testing.T) {
	s := newStore(t)
	long := strings.Repeat
	for want, change := range map[string]func(*SaveRequest){
		"key is empty":                   func(r *SaveRequest) { r.Key = "" },
		`"../x" may hold only`:           func(r *SaveRequest) { r.Key = "../x" },
		`"a b" may hold only`:            func(r *SaveRequest) { r.Key = "a b" },
		"reserved":                       func(r *SaveRequest) { r.Key = "merge" },
		"HANDOFF_MAX_KEY_LENGTH":         func(r *SaveRequest) { r.Key = long("k", 101) },
		"title has 202":                  func(r *SaveRequest) { r.Title = long("😀", 101) },
		"summary is empty":               func(r *SaveRequest) { r.Summary = " \u3000" },
		"HANDOFF_MAX_SUMMARY_BYTES":      func(r *SaveRequest) { r.Summary = long("s", 10241) },
		"conversation is empty":          func(r *SaveRequest) { r.Conversation = "\ufeff\n" },
		"HANDOFF_MAX_CONVERSATION_BYTES": func(r *SaveRequest) { r.Conversation = long("c", 1<<20+1) },
		"use active":                     func(r *SaveRequest) { r.Status = "done" },
		"HANDOFF_MAX_NEXT_ACTION_BYTES":  func(r *SaveRequest) { r.NextAction = long("n", 2049) },
		"HANDOFF_MAX_TAGS":               func(r *SaveRequest) { r.Tags = strings.Split(long("t", 21), "") },
		"HANDOFF_MAX_TAG_LENGTH":         func(r *SaveRequest) { r.Tags = []string{long("t", 51)} },
		`tag "a b"`:                      func(r *SaveRequest) { r.Tags = []string{"a b"} },
		"tag is empty":                   func(r *SaveRequest) { r.Tags = []string{""} },
		"from_project has 4097":          func(r *SaveRequest) { r.FromProject = long("p", 4097) },
		"negative":                       func(r *SaveRequest) { r.MessageCount = new(Whole(-1)) },
	} {
		r := request("k", "text")
		change(&r)
		if _, err := s.Save(r); !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
	equal(t, "keys", keysOf(s.List()), "")
	equal(t, "refusals and lists leave no folder", s.unused(), true)
}

func TestATitleMayBeBlank(t *testing.T) {
	receipt := must(newStore(t).Save(SaveRequest{Key: "a", Title: " ", Summary: "s", Conversation: "c"}))
	equal(t, "title", receipt.Title, " ")
}

func TestKeysAreSafeFileNames(t *testing.T) {
	s := newStore(t)
	s.limits.KeyLength = 1000
	keys := []string{"plan", "Plan", "PLAN", "con", "NUL", "com1", "-rf", strings.Repeat("k", 999) + "a", strings.Repeat("k", 999) + "b"}
	save(s, keys...)
	names := map[string]bool{}
	for _, key := range keys {
		equal(t, "conversation", conversation(s, key), "text of "+key)
		name := strings.ToLower(fileName(key))
		stem, _, _ := strings.Cut(name, ".")
		if names[name] || len(name) > 100 || slices.Contains([]string{"con", "nul", "com1"}, stem) {
			t.Errorf("the name %q is not safe", name)
		}
		names[name] = true
	}
	if _, err := s.Load("../index", 0); !errors.Is(err, ErrNotFound) {
		t.Errorf("loading a path: %v", err)
	}
}

func TestEvictionIsNamedAndUndone(t *testing.T) {
	s := newStore(t)
	s.limits.Count = 2
	equal(t, "evicted by an overwrite", save(s, "a", "b", "a").Evicted, "")
	equal(t, "evicted", save(s, "c").Evicted, "b")
	equal(t, "evicted by the restore", must(s.Restore("b", 0, false)).Evicted, "a")
	equal(t, "keys", keysOf(s.List()), "b c")
	equal(t, "evicted after the restore", save(s, "d").Evicted, "c")
}

func TestALowerLimitEvictsOnlyOne(t *testing.T) {
	s := newStore(t)
	save(s, "a", "b", "c", "d")
	s.limits.Count = 1
	save(s, "e")
	equal(t, "keys", keysOf(s.List()), "b c d e")
}

func TestEmptyKeyClearsNothing(t *testing.T) {
	s := newStore(t)
	save(s, "a")
	for _, purge := range []bool{false, true} {
		equal(t, "refused", errors.Is(s.Clear("", purge), ErrInvalid), true)
	}
	equal(t, "keys", keysOf(s.List()), "a")
}

func TestMergeStaysWithinCapacity(t *testing.T) {
	s := newStore(t)
	s.limits.Count = 3
	save(s, "a", "b", "c")
	equal(t, "evicted", must(s.Merge(MergeRequest{Keys: []string{"a", "b"}, NewKey: "m", Strategy: Sequential})).Evicted, "c")
	equal(t, "evicted", must(s.Merge(MergeRequest{Keys: []string{"m", "b", "a"}, NewKey: "n", Strategy: Sequential})).Evicted, "a")
	save(s, "d")
	equal(t, "keys", keysOf(s.List()), "m n d")
}

func TestClaimedSizeDoesNotLiftTheLimit(t *testing.T) {
	s := newStore(t)
	s.limits.ConversationBytes = 10
	r := request("a", "0123456789")
	r.ConversationBytes = new(Whole(0))
	must(s.Save(r))
	_, err := s.Append(AppendRequest{Key: "a", Chunk: "x"})
	equal(t, "refused", errors.Is(err, ErrInvalid), true)
}

func TestMerge(t *testing.T) {
	s := newStore(t)
	must(s.Save(SaveRequest{Key: "a", Title: "A", Summary: "first", Conversation: "one", FromAI: "claude", Tags: []string{"X", "y"}}))
	must(s.Save(SaveRequest{Key: "b", Title: "B", Summary: "second", Conversation: "two", FromAI: "gpt", Tags: []string{"x"}}))
	must(s.AddComment(CommentRequest{Key: "b", Content: "note"}))
	for _, bad := range []MergeRequest{
		{Keys: []string{"a"}}, {Keys: []string{"a", "a"}}, {Keys: []string{"a", "none"}},
		{Keys: []string{"a", "b"}, NewKey: "a"}, {Keys: []string{"a", "b"}, NewTitle: strings.Repeat("t", 201)},
	} {
		bad.Strategy = Sequential
		if _, err := s.Merge(bad); err == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
	must(s.Merge(MergeRequest{Keys: []string{"b", "a"}, NewKey: "m", Strategy: Chronological}))
	m := must(s.Load("m", 0))
	equal(t, "conversation", m.Conversation, "<!-- Source: a -->\none\n\n---\n\n<!-- Source: b -->\ntwo")
	equal(t, "details", []any{m.Summary, m.FromAI, m.Tags, m.Comments[0].ID}, []any{"- [a] first\n- [b] second", "claude, gpt", []string{"x", "y"}, "c-1"})

	must(s.Merge(MergeRequest{Keys: []string{"b", "a"}, NewKey: "a", Strategy: Sequential, DeleteSources: true}))
	equal(t, "keys", keysOf(s.List()), "m a")
	equal(t, "conversation", conversation(s, "a"), "<!-- Source: b -->\ntwo\n\n---\n\n<!-- Source: a -->\none")
	must(s.Restore("a", 0, true))
	must(s.Restore("b", 0, false))
	equal(t, "restored sources", conversation(s, "a")+conversation(s, "b"), "onetwo")
	check(t, s.Reopen())
	equal(t, "keys after a rebuild", keysOf(s.List()), "b m a")
}

func TestRestoreChoosesAVersion(t *testing.T) {
	s := newStore(t)
	for _, text := range []string{"first", "second", "third"} {
		must(s.Save(request("k", text)))
	}
	trash := must(s.Trash())
	must(s.Restore("k", trash[1].Version, true))
	equal(t, "conversation", conversation(s, "k"), "first")
	must(s.Restore("k", 0, true))
	equal(t, "conversation after undoing the restore", conversation(s, "k"), "third")
	equal(t, "versions in the trash", len(must(s.Trash())), 2)
}

func TestTrashLastsThirtyDays(t *testing.T) {
	s := newStore(t)
	setClock(s, "2026-01-01T12:00:00Z")
	save(s, "a")
	check(t, s.Clear("a", false))
	setClock(s, "2026-01-31T11:00:00Z")
	equal(t, "versions on day 30", len(must(s.Trash())), 1)
	setClock(s, "2026-02-01T00:00:00Z")
	save(s, "b")
	equal(t, "on disk on day 31", holds(s.dir, "text of a"), false)
}

func TestAFullTrashDropsOverwrittenVersionsFirst(t *testing.T) {
	s := newStore(t)
	s.limits.Count, s.trashLimit = 1, 10*fileOverhead
	save(s, "cleared")
	check(t, s.Clear("cleared", false))
	save(s, "evicted", "a")
	dropped := 0
	for range 30 {
		dropped += save(s, "a").Dropped
	}
	trash := must(s.Trash())
	equal(t, "every version is kept or was reported", len(trash)+dropped, 32)
	equal(t, "within the limit", len(trash) <= 11, true)
	equal(t, "the two oldest", trash[len(trash)-1].Key+" "+trash[len(trash)-2].Key, "cleared evicted")
}

func TestPurgeLeavesNoTrace(t *testing.T) {
	s := newStore(t)
	private := SaveRequest{Key: "a", Title: "zebra", Summary: "zebra", Conversation: "zebra"}
	must(s.Save(private))
	must(s.Save(private))
	save(s, "b", "b")
	check(t, s.Clear("a", true))
	equal(t, "on disk", holds(s.dir, "zebra"), false)
	equal(t, "other versions kept", len(must(s.Trash())), 1)
	equal(t, "purged", must(s.ClearAll(true)), 1)
	equal(t, "on disk", holds(s.dir, "Summary"), false)
}

func TestRedaction(t *testing.T) {
	s := newStore(t)
	r := SaveRequest{Key: "a", Summary: strings.Repeat("s", 30) + " " + secret, Conversation: "use " + secret + "\nand ", NextAction: secret}
	r.FillKeyAndTitle()
	equal(t, "redacted on save", must(s.Save(r)).Redacted, 3)
	equal(t, "redacted in a comment", must(s.AddComment(CommentRequest{Key: "a", Content: secret})).Redacted, 1)
	must(s.Append(AppendRequest{Key: "a", Chunk: secret[:6]}))
	equal(t, "redacted across chunks", must(s.Append(AppendRequest{Key: "a", Chunk: secret[6:]})).Redacted, 1)
	equal(t, "on disk", holds(s.dir, secret[:12]) || holds(s.dir, secret[12:]), false)

	const keyLine = "q8Zr2Lx9Wm4Kt6BvN1cY7uH3sD5fG0jPa+Xe/Ro8Ti2Uw4Ik6Ml9Qn1Vb3Cz5Ey7\n"
	for _, chunk := range []string{"\n-----BEGIN " + "PRIVATE KEY-----\n", keyLine, keyLine, keyLine} {
		must(s.Append(AppendRequest{Key: "a", Chunk: chunk}))
	}
	equal(t, "a key in pieces on disk", holds(s.dir, keyLine[:12]), false)

	r.NoRedact, r.Conversation = true, secret
	must(s.Save(r))
	must(s.Append(AppendRequest{Key: "a", Chunk: " more"}))
	equal(t, "kept on purpose", conversation(s, "a"), secret+" more")
}

func TestSearch(t *testing.T) {
	s := newStore(t)
	setClock(s, "2026-03-01T00:30:00Z")
	must(s.Save(SaveRequest{Key: "a", Title: "Login", Summary: "s", Conversation: "İİİ first\nThe ÉCOLE 認証 bug\nlast", Tags: []string{"x", "y"}, FromAI: "claude"}))
	setClock(s, "2026-03-02T00:00:00Z")
	must(s.Save(SaveRequest{Key: "b", Title: "t", Summary: "about login", Conversation: "c", Tags: []string{"y"}, Status: Pending, FromProject: "p"}))
	for _, c := range []struct {
		filter Filter
		want   string
	}{
		{Filter{}, "a b"}, {Filter{Limit: new(Whole(1))}, "a"},
		{Filter{Query: "LOGIN"}, "a b"}, {Filter{Query: "école"}, "a"}, {Filter{Query: "認証"}, "a"}, {Filter{Query: "absent"}, ""},
		{Filter{Tags: []string{"X", "z"}}, "a"}, {Filter{TagsAll: []string{"y"}}, "a b"}, {Filter{TagsAll: []string{"x", "z"}}, ""},
		{Filter{Status: Pending}, "b"}, {Filter{FromProject: "p"}, "b"}, {Filter{FromAI: "claude"}, "a"},
		{Filter{CreatedAfter: "2026-03-01T09:00:00+09:00"}, "a b"}, {Filter{CreatedAfter: "2026/3/2"}, "b"},
		{Filter{CreatedBefore: "2026-03-02"}, "a"}, {Filter{CreatedBefore: "2026-03-01 00:30:00.001z"}, "a"},
	} {
		if got := keysOf(s.Search(c.filter)); got != c.want {
			t.Errorf("%+v found %q, want %q", c.filter, got, c.want)
		}
	}
	for _, bad := range []Filter{{CreatedAfter: "01/02/2026"}, {Limit: new(Whole(101))}, {Limit: new(Whole(0))}, {Status: "x"}, {Tags: []string{"a b"}}} {
		if _, err := s.Search(bad); !errors.Is(err, ErrInvalid) {
			t.Errorf("%+v: got %v, want a refusal", bad, err)
		}
	}
}

func TestSettings(t *testing.T) {
	testhome.Set(t)
	t.Setenv("HANDOFF_MAX_COUNT", "7")
	t.Setenv("HANDOFF_MAX_CONVERSATION_BYTES", "lots")
	t.Setenv("HANDOFF_FETCH_TIMEOUT", "500ms")
	t.Setenv("HANDOFF_SERVER_TTL", "0")
	t.Setenv("HANDOFF_REDACT", "maybe")
	t.Setenv("HANDOFF_AUDIT", "TRUE")
	got, warnings := ReadSettings()
	equal(t, "settings", []any{got.Count, got.ConversationBytes, got.IdleTTL, got.NoRedact, got.Audit}, []any{7, 1 << 20, time.Duration(0), false, true})
	equal(t, "leading digits", got.FetchTimeout, 500*time.Millisecond)
	equal(t, "warnings", len(warnings), 3)
}

func TestPrivateStoresAreErased(t *testing.T) {
	limits, tmp := newStore(t).limits, t.TempDir()
	t.Setenv("TMPDIR", tmp)
	t.Setenv("TMP", tmp)
	live, discardLive, err := OpenPrivate(limits, nil)
	check(t, err)
	save(live, "a")
	abandoned, old := filepath.Join(tmp, privatePrefix+"killed"), time.Now().Add(-time.Hour)
	check(t, errors.Join(os.Mkdir(abandoned, 0o700), os.Chtimes(abandoned, old, old), os.Chtimes(filepath.Dir(live.dir), old, old)))

	other, discardOther, err := OpenPrivate(limits, nil)
	check(t, err)
	equal(t, "the other's keys", keysOf(other.List()), "")
	equal(t, "the live one's keys", keysOf(live.List()), "a")
	discardLive()
	discardOther()
	equal(t, "folders left", must(filepath.Glob(filepath.Join(tmp, "*", "store"))), nil)
	_, err = os.Stat(abandoned)
	equal(t, "the abandoned one is gone", os.IsNotExist(err), true)
}
