package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"takeover/internal/handover"
	"takeover/internal/testhome"
)

// inScratchProject moves the test to an empty folder and a scratch home.
func inScratchProject(t *testing.T) {
	testhome.Set(t)
	t.Chdir(t.TempDir())
}

func takeover(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	cmd := exec.Command("takeover", args...) // testscript.Main put this binary first on PATH
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Errorf("takeover %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func together(n int, work func(i int) string) string {
	outputs := make([]string, n)
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { outputs[i] = work(i) })
	}
	group.Wait()
	return strings.Join(outputs, "")
}

func handoverFile(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile(handover.FileName)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func setHandoverFile(t *testing.T, content string) {
	t.Helper()
	if err := os.WriteFile(handover.FileName, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	inScratchProject(t)
	together(20, func(i int) string { return takeover(t, fmt.Sprintf("entry <%d>", i), "write") })
	for i := range 20 {
		if got := strings.Count(handoverFile(t), fmt.Sprintf("entry <%d>", i)); got != 1 {
			t.Errorf("entry %d is in the file %d times", i, got)
		}
	}
}

// Defect B18.
func TestOneOfConcurrentStartsClaims(t *testing.T) {
	inScratchProject(t)
	takeover(t, "title\nthe plan", "write")
	answers := together(20, func(i int) string {
		return takeover(t, fmt.Sprintf(`{"hook_event_name":"SessionStart","source":"startup","session_id":"s%d"}`, i), "session-start")
	})
	if got := strings.Count(answers, "the plan"); got != 1 {
		t.Errorf("%d sessions got the entry", got)
	}
}

// Defect B19. The benchmarks hold its speed.
func TestLargeFileChangesByOneFlag(t *testing.T) {
	inScratchProject(t)
	file := handover.Entry{SessionID: "new", Body: "the plan"}.Format()
	for i := range 1000 {
		file += handover.Entry{SessionID: fmt.Sprint(i), Read: true, Body: "old work"}.Format()
	}
	setHandoverFile(t, file)
	if out := takeover(t, "", "session-start"); !strings.Contains(out, "the plan") || strings.Contains(out, "old work") {
		t.Errorf("the report is\n%s", out)
	}
	if handoverFile(t) != strings.Replace(file, "false", "true", 1) {
		t.Error("more than the flag changed")
	}
}

func TestHandEditsAreNeverLost(t *testing.T) {
	inScratchProject(t)
	takeover(t, "to be copied", "write")
	setHandoverFile(t, strings.Replace(handoverFile(t), "to be copied", "the copy", 1)+handoverFile(t))
	takeover(t, "to be reworded", "write")
	setHandoverFile(t, strings.Replace(handoverFile(t), "to be reworded", "my own words", 1))
	takeover(t, "to be tagged", "write")
	setHandoverFile(t, strings.Replace(handoverFile(t), "read:", "ticket: KEEP-42\nread:", 1))
	for i := range handover.KeptEntries + 2 {
		takeover(t, "", "session-start")
		takeover(t, fmt.Sprint("filler ", i), "write")
	}
	if file := handoverFile(t); !strings.Contains(file, "the copy") || !strings.Contains(file, "my own words") ||
		!strings.Contains(file, "KEEP-42") || strings.Contains(file, "filler 0") {
		t.Errorf("the file is\n%s", file)
	}
	setHandoverFile(t, "")
	all := takeover(t, "", "show", "--all")
	for _, want := range []string{"to be copied", "the copy", "to be reworded", "my own words"} {
		if !strings.Contains(all, want) {
			t.Errorf("the archive lacks %q", want)
		}
	}
	takeover(t, "", "forget", takeover(t, "", "search", "my own words")[:8])
	if strings.Contains(takeover(t, "", "show", "--all"), "reworded") {
		t.Error("forget left an earlier version")
	}
}

func TestOnlyOurOldReadEntriesLeaveTheFile(t *testing.T) {
	inScratchProject(t)
	var file string
	for i := range 25 {
		file += handover.Entry{ID: fmt.Sprintf("%08x", i), Read: i != 22, Body: fmt.Sprintf("ours <%d>", i)}.Format()
	}
	setHandoverFile(t, file+handover.Entry{SessionID: "theirs", Read: true, Body: "by hand"}.Format())
	takeover(t, "newest", "write")

	kept := handoverFile(t)
	for text, want := range map[string]bool{"ours <18>": true, "ours <19>": false, "ours <22>": true, "ours <24>": false, "by hand": true} {
		if strings.Contains(kept, text) != want {
			t.Errorf("%q in the file is not %v", text, want)
		}
	}
	if got := strings.Count(takeover(t, "", "list", "--all"), "\n"); got != 27 {
		t.Errorf("list --all has %d entries, want 27", got)
	}
	if out := takeover(t, "", "show", "00000018"); !strings.Contains(out, "ours <24>") {
		t.Errorf("show printed\n%s", out)
	}
}
