package search

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestPutDoesNotWaitForABuilder(t *testing.T) {
	builder := indexOf(t, note("old", "otter"))
	hook, source := openAt(t, builder.path), note("a", "badger")
	passages := source.Passages
	source.Passages = func() ([]Passage, error) { // runs while the builder holds its lock
		check(t, hook.Put(note("b", "stoat"), time.Now().Add(time.Hour)))
		expect(t, hook, Query{Text: "otter stoat"}, "old:1")
		return passages()
	}
	check(t, builder.Put(source, never))
	expect(t, hook, Query{Text: "badger"}, "a:1")
}

func TestSearchesBesideWritersSeeWholeVersions(t *testing.T) {
	versionOf := func(n int) Source {
		return talk("a", replied(fmt.Sprint("otter ", n)), replied(fmt.Sprint("badger ", n)))
	}
	reader := indexOf(t, versionOf(0))
	var writers sync.WaitGroup
	for w := range 2 {
		x := openAt(t, reader.path)
		writers.Go(func() {
			for n := range 15 {
				if err := x.Put(versionOf(100*w+n), never); err != nil {
					t.Error(err)
				}
			}
		})
	}
	defer writers.Wait()
	for range 100 {
		hits, err := Search(Query{Text: "otter badger"}, reader)
		if err != nil || len(hits) != 2 || strings.Fields(hits[0].Passage.Text)[1] != strings.Fields(hits[1].Passage.Text)[1] {
			t.Fatalf("%+v, %v", hits, err)
		}
	}
}

func TestAKilledBuildLeavesASoundIndex(t *testing.T) {
	const variable = "SEARCH_TEST_BUILD"
	sources := append([]Source{note("a", "otter")}, history(12, 60)...)
	if path := os.Getenv(variable); path != "" {
		x := openAt(t, path)
		_, err := x.db.Exec("PRAGMA cache_size=5") // so that unfinished work reaches the file
		check(t, err)
		check(t, x.Sync(sources, never, func(done, total int) {
			if fmt.Println(done); done == total {
				time.Sleep(time.Minute)
			}
		}))
	}
	query := Query{Text: vocabulary()[30] + " " + vocabulary()[200]}
	want := found(t, query, indexOf(t, sources...))
	for _, after := range []int{1, 5, 12} {
		path := filepath.Join(t.TempDir(), "index")
		x := openAt(t, path)
		check(t, x.Sync(sources[:1], never, nil))
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), variable+"="+path)
		out, err := child.StdoutPipe()
		check(t, err)
		check(t, child.Start())
		for lines, n := bufio.NewScanner(out), 0; n < after && lines.Scan(); {
			n++
		}
		check(t, child.Process.Kill())
		if child.Wait() == nil {
			t.Fatal("the build was not killed")
		}
		expect(t, x, Query{Text: "otter"}, "a:1")
		check(t, x.Sync(sources, never, nil))
		expect(t, x, query, want)
	}
}
