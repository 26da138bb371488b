package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"takeover/internal/handoff"
	"takeover/internal/testhome"
)

// Sixteen writers save, append and merge at once, and half of their processes
// get a kill at a random moment.
func TestKillsLoseNoAcknowledgedWrite(t *testing.T) {
	const writers, rounds = 16, 12
	testhome.Set(t)
	t.Setenv("HANDOFF_MAX_COUNT", "40") // so that evictions are killed too
	var (
		group        sync.WaitGroup
		acknowledged sync.Map // of the phrases that must survive
		killed       atomic.Int32
	)
	for writer := range writers {
		group.Go(func() {
			random, usual := rand.New(rand.NewPCG(1, uint64(writer))), 50*time.Millisecond
			run := func(phrase string, args ...string) {
				cmd := storeCommand(nil, args...)
				cmd.Stdin = strings.NewReader(phrase)
				if err := cmd.Start(); err != nil {
					t.Error(err)
					return
				}
				start := time.Now()
				if random.IntN(2) == 0 {
					defer time.AfterFunc(time.Duration(random.Int64N(int64(usual))), func() { _ = cmd.Process.Kill() }).Stop()
				}
				if cmd.Wait() == nil {
					acknowledged.Store(phrase, true)
					usual = time.Since(start)
				} else if !cmd.ProcessState.Exited() {
					killed.Add(1)
				}
			}
			for round := range rounds {
				key, shared := fmt.Sprintf("w%d-%d", writer, round), fmt.Sprint("shared", round)
				run("[save "+key+"]", "save", key)
				run("[overwrite "+key+"]", "save", shared)
				run("[append "+key+"]", "store", "append", shared)
				run("", "store", "merge", key, fmt.Sprintf("w%d-%d", (writer+1)%writers, round), "--delete-sources", "--into", "m-"+key)
			}
		})
	}
	group.Wait()

	listed := storeRun(t, "", "store", "list", "--json")
	s, _ := handoff.OpenShared(handoff.Limits{Count: 1 << 20}, nil)
	if err := s.Reopen(); err != nil || storeRun(t, "", "store", "list", "--json") != listed {
		t.Errorf("the index did not match the records: %v", err)
	}
	if count := gjson.Get(listed, "#").Int(); count > 40 {
		t.Errorf("%d handoffs, over the limit", count)
	}
	survivors := everyVersion(t, s, gjson.Get(listed, "#.key").Array())
	total := 0
	for phrase := range acknowledged.Range {
		total++
		if !strings.Contains(survivors, phrase.(string)) {
			t.Errorf("%s was acknowledged and is lost", phrase)
		}
	}
	t.Logf("%d writes acknowledged, %d processes killed", total, killed.Load())
	if total < writers*rounds/2 {
		t.Errorf("only %d writes were acknowledged", total)
	}
}

// everyVersion joins the conversations in the store and its trash, all of which must be readable.
func everyVersion(t *testing.T, s *handoff.Store, keys []gjson.Result) string {
	var all strings.Builder
	read := func(key string) {
		saved, err := s.Load(key, 0)
		if err != nil {
			t.Error(err)
		}
		all.WriteString(saved.Conversation)
	}
	for _, key := range keys {
		read(key.Str)
	}
	trash, _ := s.Trash()
	for _, removed := range trash {
		if _, err := s.Restore(removed.Key, removed.Version, true); err != nil {
			t.Error(err)
		}
		read(removed.Key)
	}
	if stats, _ := s.Stats(); len(stats.Damaged) > 0 {
		t.Errorf("damaged: %v", stats.Damaged)
	}
	return all.String()
}
