package handoff

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestNothingIsEvictedWithoutALimit(t *testing.T) {
	s := newStore(t)
	for i := range 120 {
		equal(t, "evicted", save(s, fmt.Sprint(i)).Evicted, "")
	}
	stats := must(s.Stats())
	equal(t, "count, limit and percent", []int{stats.Current.Handoffs, stats.Limits.MaxHandoffs, stats.Usage.HandoffsPercent}, []int{120, 0, 0})
}

func TestLoadingAKeyInTheTrashSaysSo(t *testing.T) {
	s := newStore(t)
	s.limits.Count = 1
	save(s, "a", "b")
	check(t, s.Clear("b", false))
	for key, want := range map[string]string{"a": "evicted and is in the trash", "b": "takeover store restore b", "c": "no handoff has"} {
		if _, err := s.Load(key, 0); !errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), want) {
			t.Errorf("loading %s: %v", key, err)
		}
	}
}

func TestRestoreSparesANewerHandoff(t *testing.T) {
	s := newStore(t)
	save(s, "a")
	check(t, s.Clear("a", false))
	for _, newer := range []string{"newer", "newest"} {
		must(s.Save(request("a", newer)))
		_, err := s.Restore("a", 0, false)
		equal(t, "refused", errors.Is(err, ErrKeyTaken), true)
		equal(t, "conversation", conversation(s, "a"), newer)
	}
}

func TestRevisionsChangeWithTheStore(t *testing.T) {
	s := newStore(t)
	setClock(s, "2026-01-01T00:00:00Z")
	save(s, "other")
	other := must(s.Revisions())[0]
	seen := map[string]bool{must(s.Revision()): true}
	for i, change := range []func(){
		func() { save(s, "a") },
		func() { save(s, "a") },
		func() { must(s.Append(AppendRequest{Key: "a", Chunk: "x"})) },
		func() { must(s.AddComment(CommentRequest{Key: "a", Content: "x"})) },
		func() { check(t, s.DeleteComment("a", "c-1")) },
		func() { check(t, s.Clear("a", false)) },
		func() { must(s.Restore("a", 0, false)) },
		func() { check(t, s.Clear("a", true)) },
	} {
		change()
		listed, revisions := must(another(s).Revisions()), []string{must(s.Revision())}
		equal(t, "the untouched handoff", listed[0], other)
		if len(listed) > 1 {
			revisions = append(revisions, listed[1].Revision)
		}
		for _, revision := range revisions {
			if seen[revision] {
				t.Errorf("change %d repeats the revision %s", i, revision)
			}
			seen[revision] = true
		}
		conversation(s, "other")
		equal(t, "the revision after reading", must(another(s).Revision()), revisions[0])
	}
}
