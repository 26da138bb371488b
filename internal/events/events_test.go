package events

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"takeover/internal/testhome"
	"takeover/internal/text"
)

func readAll(t *testing.T) (all []Event) {
	t.Helper()
	if _, err := Read(t.Context(), false, func(e Event) { all = append(all, e) }); err != nil {
		t.Fatal(err)
	}
	return all
}

func TestFreeTextIsRedactedBeforeItIsCut(t *testing.T) {
	testhome.Set(t)
	secret := "ghp_" + strings.Repeat("aB3dE5gH7", 4)
	if err := Append(Event{Name: "StopFailure", ErrorDetails: strings.Repeat("word ", 97) + secret + strings.Repeat(" more", 1e6)}); err != nil {
		t.Fatal(err)
	}
	if got := readAll(t)[0].ErrorDetails; strings.Contains(got, "aB3") || text.Units(got) != maxTextUnits {
		t.Errorf("details = %q", got)
	}
}

func TestStoredSampleOpens(t *testing.T) {
	home := testhome.Set(t)
	if err := os.CopyFS(filepath.Join(home, "state"), os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	all := readAll(t)
	if len(all) != 1 || all[0].Detail() != "rate_limit: 429 slow down" || all[0].Tag != "5f0c9a1e" || all[0].Time().UTC().Year() != 2027 {
		t.Errorf("events = %+v", all)
	}
}

func TestFollowBeginsBeforeTheLogExists(t *testing.T) {
	testhome.Set(t)
	ctx, cancel := context.WithCancel(t.Context())
	seen := make(chan Event)
	go func() {
		defer close(seen)
		_, _ = Read(ctx, true, func(e Event) { seen <- e })
	}()
	for _, name := range []string{"SessionStart", "Stop"} {
		if err := Append(Event{Name: name}); err != nil {
			t.Fatal(err)
		}
		if e := <-seen; e.Name != name {
			t.Errorf("followed %q, want %q", e.Name, name)
		}
	}
	cancel()
	<-seen
}
