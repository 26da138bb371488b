package repo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"takeover/internal/safefile"
	"takeover/internal/testhome"
)

// places is a home folder with a registry.
type places struct {
	Registry
	t    testing.TB
	home string
}

func newPlaces(t testing.TB) places {
	home := find(t, testhome.Set(t)).Root
	return places{Registry{filepath.Join(home, "state", "repos")}, t, home}
}

func (p places) path(name string) string { return filepath.Join(p.home, name) }
func (p places) init(name string)        { initAt(p.t, p.path(name)) }
func (p places) mkdir(name string)       { must(p.t, os.MkdirAll(p.path(name), 0o755)) }
func (p places) remove(name string)      { must(p.t, os.RemoveAll(p.path(name))) }
func (p places) move(from, to string)    { must(p.t, os.Rename(p.path(from), p.path(to))) }
func (p places) copy(from, to string)    { must(p.t, os.CopyFS(p.path(to), os.DirFS(p.path(from)))) }
func (p places) git(dir, command string) { git(p.t, p.path(dir), strings.Fields(command)...) }

// refuseMark stands in for a read-only .git, which would not stop root.
func (p places) refuseMark(name string) {
	p.mkdir(filepath.Join(name, ".git", safefile.DraftName(idFile), "full"))
	p.mkdir(filepath.Join(name, ".git", idFile, "full"))
}

// id also checks that Lookup foresees Identify's answer, and that the answer lasts.
func (p places) id(name string) string {
	p.t.Helper()
	r := find(p.t, p.path(name))
	foreseen, known := p.Lookup(r)
	before := len(p.All())
	identity, err := p.Identify(r)
	must(p.t, err)
	again, _ := p.Identify(r)
	if isNew := len(p.All()) > before; known == isNew || known && foreseen.ID != identity.ID || again.ID != identity.ID {
		p.t.Errorf("%s: looked up %+v, identified %+v, then %+v", name, foreseen, identity, again)
	}
	return identity.ID
}

func TestWhatCountsAsTheSameProject(t *testing.T) {
	repository := func(p places) { p.init("a") }
	plain := func(p places) { p.mkdir("a") }
	unborn := func(p places) { p.git(".", "init -q a") }
	readOnly := func(p places) { p.init("a"); p.refuseMark("a") }
	for _, c := range []struct {
		name         string
		setUp, then  func(places)
		at           string
		isSame, unix bool
	}{
		{"subfolder", repository, func(p places) { p.mkdir("a/sub") }, "a/sub", true, false},
		{"worktree", repository, func(p places) { p.git("a", "worktree add -q ../b") }, "b", true, true},
		{"stranded worktree", func(p places) { p.init("a"); p.git("a", "worktree add -q ../b") }, func(p places) { p.move("a", "c") }, "b", true, true},
		{"moved", repository, func(p places) { p.move("a", "b") }, "b", true, false},
		{"moved, and its place taken", repository, func(p places) { p.move("a", "b"); p.init("a"); p.id("a") }, "b", true, false},
		{"moved by copying", repository, func(p places) { p.copy("a", "b"); p.remove("a") }, "b", true, false},
		{"copy", repository, func(p places) { p.copy("a", "b") }, "b", false, false},
		{"original of a copy", repository, func(p places) { p.copy("a", "b"); p.id("b") }, "a", true, false},
		{"clone", repository, func(p places) { p.git(".", "clone -q a b") }, "b", false, false},
		{"stranger in its place", repository, func(p places) { p.remove("a"); p.init("a") }, "a", false, false},
		{"stranger in an empty one's place", unborn, func(p places) { p.remove("a"); p.init("a") }, "a", false, false},
		{"plain folder in its place", repository, func(p places) { p.remove("a"); p.mkdir("a") }, "a", false, false},
		{"fresh clone by root commit", repository, func(p places) { p.move("a", "b"); p.git(".", "clone -q b a") }, "a", true, false},
		{"fresh clone of one first seen empty", unborn, func(p places) { p.init("a"); p.id("a"); p.move("a", "b"); p.git(".", "clone -q b a") }, "a", true, false},
		{"fresh clone by origin", repository, func(p places) {
			p.git("a", "remote add origin git@example.com:team/shop.git")
			p.id("a")
			p.remove("a")
			p.init("a")
			p.git("a", "remote add origin https://me:secret@example.com/team/shop")
		}, "a", true, false},
		{"git init", plain, repository, "a", true, false},
		{"git init, then moved", plain, func(p places) { p.init("a"); p.id("a"); p.move("a", "b") }, "b", true, false},
		{"plain subfolder", plain, func(p places) { p.mkdir("a/sub") }, "a/sub", false, false},
		{"read-only", readOnly, func(p places) { p.git("a", "config x.y z") }, "a", true, false},
		{"stranger in a read-only one's place", readOnly, func(p places) { p.remove("a"); readOnly(p) }, "a", false, false},
		{"damaged mark", repository, func(p places) { write(p.t, p.path("a/.git/"+idFile), "../../../escaped") }, "a", true, false},
		{"state folder emptied", repository, func(p places) { p.remove("state") }, "a", true, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.unix {
				needsUnix(t)
			}
			p := newPlaces(t)
			c.setUp(p)
			first := p.id("a")
			c.then(p)
			if second := p.id(c.at); (second == first) != c.isSame {
				t.Errorf("first %s, then %s", first, second)
			}
		})
	}
}

func TestHooksAtOnceAgreeOnOneID(t *testing.T) {
	p := newPlaces(t)
	r := initAt(t, p.path("a"))
	var hooks sync.WaitGroup
	for range 8 {
		hooks.Go(func() {
			if identity, err := p.Identify(r); err != nil || identity.ID != r.mark() {
				t.Errorf("got %+v, %v; marked %s", identity, err, r.mark())
			}
		})
	}
	if hooks.Wait(); len(p.All()) != 1 {
		t.Errorf("registered %+v", p.All())
	}
}

func TestKnownRepositoryIsIdentifiedWithoutTheLock(t *testing.T) {
	p := newPlaces(t)
	p.init("git")
	p.mkdir("plain")
	p.init("read-only")
	p.refuseMark("read-only")
	want := map[string]string{"git": p.id("git"), "plain": p.id("plain"), "read-only": p.id("read-only")}
	unlock, err := safefile.Lock(p.Dir, registryWait)
	must(t, err)
	defer unlock()
	for name, id := range want {
		if got := p.id(name); got != id {
			t.Errorf("%s is %s, was %s", name, got, id)
		}
	}
}

func TestLookupWritesNothing(t *testing.T) {
	p := newPlaces(t)
	r := initAt(t, p.path("a"))
	if _, ok := p.Lookup(r); ok || exists(p.Dir) || exists(r.Common, idFile) {
		t.Error("it was registered")
	}
}

func TestAtPathKnowsFormerRootsAndWhatWasUnderThem(t *testing.T) {
	p := newPlaces(t)
	p.init("old")
	id := p.id("old")
	p.move("old", "new")
	p.id("new")
	p.init("new/nested")
	home := p.id(".")
	for name, want := range map[string]string{"old": id, "old/src": id, "new/gone": id, "older": "", "new/nested": "", "new/nested/gone": "", ".": home} {
		if got, _ := p.AtPath(p.path(name)); got.ID != want {
			t.Errorf("%s is %q, want %q", name, got.ID, want)
		}
	}
	if got, _ := p.Get(id); got.Name != "new" || got.Root != p.path("new") || !slices.Equal(got.Roots, []string{p.path("old"), p.path("new")}) {
		t.Errorf("got %+v", got)
	}
	if _, ok := p.Get("../repos/" + id); ok {
		t.Error("a path was taken for an ID")
	}
}

func TestAdoptedPathIsTakenUpWhenItsProjectReturns(t *testing.T) {
	p := newPlaces(t)
	for name, comeBack := range map[string]func(string){"git": p.init, "plain": p.mkdir} {
		adopted, err := p.Adopt(p.path(name))
		must(t, err)
		again, _ := p.Adopt(p.path(name + "/sub"))
		if comeBack(name); again.ID != adopted.ID || p.id(name) != adopted.ID {
			t.Errorf("%s: adopted as %s, then %s, and returned as %s", name, adopted.ID, again.ID, p.id(name))
		}
	}
}

func TestAdoptedPathIsNotLeftToAStranger(t *testing.T) {
	for name, isSame := range map[string]bool{"clone": true, "stranger": false, "plain folder": false} {
		p := newPlaces(t)
		commit := initAt(t, p.path("origin")).Head().Commit[:12]
		adopted, err := p.Adopt(p.path("a"))
		must(t, err)
		must(t, p.Saw(adopted.ID, "", "0123456789ab", commit)) // the second was never pushed
		map[string]func(string){"clone": func(to string) { p.git(".", "clone -q origin "+to) }, "stranger": p.init, "plain folder": p.mkdir}[name]("a")
		if got := p.id("a"); (got == adopted.ID) != isSame {
			t.Errorf("%s: adopted as %s, then %s", name, adopted.ID, got)
		}
	}
}

func TestRecordOfANewerVersionIsNotRewritten(t *testing.T) {
	p := newPlaces(t)
	p.init("a")
	id := p.id("a")
	const newer = `{"version": 2, "roots": {}}`
	write(t, filepath.Join(p.Dir, id, recordFile), newer)
	if got := p.id("a"); got != id || readText(p.Dir, id, recordFile) != newer {
		t.Errorf("got %s, and %s", got, readText(p.Dir, id, recordFile))
	}
}

func BenchmarkWhatAPromptAsks(b *testing.B) {
	p := newPlaces(b)
	p.init("a")
	p.id("a")
	for b.Loop() {
		r := find(b, p.path("a"))
		r.Head()
		_, _ = p.Identify(r)
	}
}

func BenchmarkKeepUnpublishedWithNothingToDo(b *testing.B) {
	r := newRepo(b)
	write(b, filepath.Join(r.Root, npmManifest), npm(""))
	for b.Loop() {
		_, _ = r.KeepUnpublished(ours)
	}
}
