package search

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// folderHolds reports whether any file beside an index has the word in its bytes.
func folderHolds(t testing.TB, x *Index, word string) bool {
	t.Helper()
	files, err := os.ReadDir(filepath.Dir(x.path))
	check(t, err)
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(filepath.Dir(x.path), file.Name()))
		check(t, err)
		if bytes.Contains(bytes.ToLower(data), []byte(word)) {
			return true
		}
	}
	return false
}

func TestSyncReadsOnlyWhatChanged(t *testing.T) {
	same := note("same", "otter")
	x := indexOf(t, same, note("edited", "badger"), note("gone", "stoat"))
	same.Passages = func() ([]Passage, error) { return nil, errors.New("read again") }
	var progress []string
	check(t, x.Sync([]Source{same, note("edited", "weasel"), note("new", "mink"), note("new", "a second with that ID")}, never,
		func(done, total int) { progress = append(progress, fmt.Sprint(done, "/", total)) }))
	if got := strings.Join(progress, " "); got != "1/2 2/2" {
		t.Errorf("progress was %s", got)
	}
	for query, want := range map[string]string{"otter": "same:1", "badger": "", "weasel": "edited:1", "stoat": "", "mink": "new:1"} {
		expect(t, x, Query{Text: query}, want)
	}
}

func TestAnUnreadableSourceIsNamedAndTheRestIndexed(t *testing.T) {
	x := indexOf(t, note("bad", "otter"))
	bad := note("bad", "")
	bad.Passages = func() ([]Passage, error) { return nil, os.ErrPermission }
	if err := x.Sync([]Source{bad, note("good", "otter")}, never, nil); !errors.Is(err, os.ErrPermission) || !strings.Contains(err.Error(), "bad") {
		t.Errorf("got %v", err)
	}
	expect(t, x, Query{Text: "otter"}, "good:1")
}

func TestWorkCutShortByTheDeadlineIsFinishedLater(t *testing.T) {
	source, deadline := talk("a", replied("otter")), time.Now().Add(200*time.Millisecond)
	slow := source
	slow.Passages = func() ([]Passage, error) {
		time.Sleep(time.Until(deadline) + 20*time.Millisecond)
		return source.Passages()
	}
	x := indexOf(t)
	check(t, x.Sync([]Source{slow}, deadline, nil))
	expect(t, x, Query{Text: "otter"}, "")
	check(t, x.Sync([]Source{source}, never, nil))
	expect(t, x, Query{Text: "otter"}, "a:1")
}

func TestWhatIsTakenOutLeavesTheFile(t *testing.T) {
	const word = "xq7zebrafinch"
	for name, erase := range map[string]func(*Index, []Source) error{
		"removed": func(x *Index, _ []Source) error { return x.Remove("a", "b") },
		"missing": func(x *Index, rest []Source) error { return x.Sync(rest, never, nil) },
		"replaced": func(x *Index, _ []Source) error {
			return errors.Join(x.Put(talk("a", asked("first"), replied("second")), never), x.Put(note("b", "other"), never))
		},
	} {
		for _, others := range []int{0, 10} { // a small change to a large index is made in place
			t.Run(fmt.Sprint(name, others), func(t *testing.T) {
				rest, titled := history(others, 100), note("b", "about "+word)
				titled.Title = word
				x := indexOf(t, append(history(others, 100), talk("a", asked("first"), replied("a "+word+" sang")), titled)...)
				if !folderHolds(t, x, word[3:]) {
					t.Fatal("the word was never there")
				}
				check(t, erase(x, rest))
				if folderHolds(t, x, word[3:]) {
					t.Error("the word is still there")
				}
			})
		}
	}
}

func TestSecretsNeverEnter(t *testing.T) {
	const secret = "k3j4h5g6f7d8s9a0q1w2e3r4t5y6u7i8o9p0"
	handoff := note("key", "use ghp_"+secret)
	handoff.Title = "ghp_" + secret
	if x := indexOf(t, handoff); folderHolds(t, x, secret) || !folderHolds(t, x, "redacted") {
		t.Error("the token was not redacted")
	}
}

func TestADamagedIndexIsRebuilt(t *testing.T) {
	sources := append(history(3, 40), note("a", "otter"))
	whole, err := os.ReadFile(indexOf(t, sources...).path)
	check(t, err)
	cases := map[string][]byte{"cut short": whole[:len(whole)/2], "not a database": []byte("hello, this is text"), "empty": nil}
	const page, versionAt = 4096, 60
	for at := 0; at < len(whole); at += page {
		cases[fmt.Sprint("page at ", at)] = append(append(bytes.Clone(whole[:at]), make([]byte, page)...), whole[at+page:]...)
	}
	cases["another version"] = bytes.ReplaceAll(whole, []byte("otter"), []byte("stale"))
	cases["another version"][versionAt+2]++
	for name, data := range cases {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "index")
			check(t, os.WriteFile(path, data, 0o600))
			x := openAt(t, path)
			check(t, x.Sync(sources, never, nil))
			expect(t, x, Query{Text: "otter"}, "a:1")
			if folderHolds(t, x, "stale") {
				t.Error("the other version's text is still there")
			}
		})
	}
}

func TestSearchingNeedsNoFolder(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(file, nil, 0o600))
	x := openAt(t, filepath.Join(file, "index"))
	check(t, x.Sync([]Source{note("a", "otter")}, never, nil))
	expect(t, x, Query{Text: "otter"}, "a:1")
}

func TestAReadOnlyIndexIsBroughtUpToDateInMemory(t *testing.T) {
	same := note("same", "otter")
	x := indexOf(t, same, note("edited", "badger"), note("gone", "stoat"))
	if runtime.GOOS == "windows" || os.Getuid() == 0 {
		_, err := x.db.Exec("PRAGMA query_only=1") // permissions would not stop us
		check(t, err)
	} else {
		folder := filepath.Dir(x.path)
		check(t, errors.Join(os.Chmod(x.path, 0o400), os.Chmod(folder, 0o500)))
		t.Cleanup(func() { check(t, os.Chmod(folder, 0o700)) })
		x = openAt(t, x.path)
	}
	same.Passages = func() ([]Passage, error) { return nil, errors.New("read again") }
	check(t, x.Sync([]Source{same, note("edited", "weasel")}, never, nil))
	for query, want := range map[string]string{"otter": "same:1", "badger": "", "weasel": "edited:1", "stoat": ""} {
		expect(t, x, Query{Text: query}, want)
	}
	if x.Remove("same") == nil {
		t.Error("Remove claimed to have erased what it could not")
	}
}
